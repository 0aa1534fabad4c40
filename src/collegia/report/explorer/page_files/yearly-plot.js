// The plot of a topic's paper share by year, with confidence intervals.

import { renderResponsive } from "./components.js";
import { attachTooltip, renderTooltipLines, svg } from "./dom.js";
import { formatCount, formatPercent } from "./format.js";

const HEIGHT = 220;
const MARGIN = { left: 44, right: 8, top: 12, bottom: 26 };
const YEAR_LABEL_WIDTH = 52;
const MAX_SHARE_STEPS = 6;

export const formatInterval = (low, high) => `${formatPercent(low)} to ${formatPercent(high)}`;

/** Return the multiples in [min, max] of the smallest round step that is at least `minStep`. */
function computeTicks(min, max, minStep) {
  const magnitude = 10 ** Math.floor(Math.log10(minStep));
  const step = magnitude * [1, 2, 5, 10].find((factor) => factor * magnitude >= minStep);
  const [first, last] = [Math.ceil(min / step), Math.floor(max / step + 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** `yearly` has the arrays `share`, `low` and `high`, aligned with `years`. */
export function plotYearlyShares(yearly, { names: years, papers }, incompleteYear) {
  const maxShare = Math.max(...yearly.high);
  return renderResponsive("yearly-plot", HEIGHT, (width) => {
    const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
    const yearWidth = (right - MARGIN.left) / (years.at(-1) - years[0] + 1);
    const getX = (year) => MARGIN.left + (year - years[0] + 0.5) * yearWidth;
    const getY = (share) => bottom - (bottom - MARGIN.top) * (share / maxShare);
    const getPoints = (shares) => shares.map((share, index) => [getX(years[index]), getY(share)]);
    const renderLabel = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor, "font-size": 12, fill: "var(--muted)" }, text);
    const renderGridLine = (share) => [
      svg("line", { x1: MARGIN.left, x2: right, y1: getY(share), y2: getY(share), stroke: "var(--border)" }),
      renderLabel(MARGIN.left - 6, getY(share) + 4, "end", formatPercent(share)),
    ];
    const renderYear = (year, index) => {
      const [share, isIncomplete] = [yearly.share[index], year === incompleteYear];
      const lines = [
        `${year}${isIncomplete ? " (incomplete)" : ""}: ${formatPercent(share)}`,
        `95% interval: ${formatInterval(yearly.low[index], yearly.high[index])}`,
        formatCount(papers[index], "paper"),
      ];
      const style = { r: isIncomplete ? 4 : 2.5, fill: isIncomplete ? "#fff" : "var(--accent)", stroke: "var(--accent)", "stroke-width": 1.5 };
      const group = svg(
        "g",
        { class: isIncomplete ? "year incomplete" : "year" },
        svg("rect", { x: getX(year - 0.5), y: 0, width: yearWidth, height: bottom, fill: "transparent" }),
        svg("circle", { cx: getX(year), cy: getY(share), ...style }),
      );
      return attachTooltip(group, () => renderTooltipLines(lines));
    };
    const band = [...getPoints(yearly.high), ...getPoints(yearly.low).reverse()];
    const yearTicks = computeTicks(years[0], years.at(-1), Math.max(1, YEAR_LABEL_WIDTH / yearWidth));
    return svg(
      "svg",
      { width, height: HEIGHT, display: "block", overflow: "visible", role: "img", "aria-label": "Line chart of the topic's paper share in each year" },
      computeTicks(0, maxShare, maxShare / MAX_SHARE_STEPS).map(renderGridLine),
      yearTicks.map((year) => renderLabel(Math.min(getX(year), width - 16), HEIGHT - 8, "middle", String(year))),
      svg("polygon", { points: band.join(" "), fill: "var(--accent)", opacity: 0.16 }),
      svg("polyline", { points: getPoints(yearly.share).join(" "), fill: "none", stroke: "var(--accent)", "stroke-width": 2 }),
      years.map(renderYear),
    );
  });
}
