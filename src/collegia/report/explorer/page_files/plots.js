// Plotly charts. Plotly parses labels as HTML, so no name, title or phrase is passed to it.

import { html, observeSize, yieldToEventLoop } from "./dom.js";
import { formatPeriod, formatRange } from "./format.js";

const MAX_UNIT_BINS = 32;
const DECADE_BIN_EDGES = [10, 15, 20, 30, 50, 70];

const rootStyle = getComputedStyle(document.documentElement);
export const getThemeValue = (name) => rootStyle.getPropertyValue(`--${name}`).trim();

let renderQueue = Promise.resolve();

function buildLayout({ xaxis, yaxis, ...overrides }, width, height) {
  const axis = { fixedrange: true, automargin: true, zeroline: false, gridcolor: getThemeValue("border") };
  return {
    width,
    height,
    margin: { l: 8, r: 12, t: 8, b: 8 },
    font: { family: getThemeValue("sans"), size: 12, color: getThemeValue("muted") },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    hoverlabel: { bgcolor: getThemeValue("foreground"), bordercolor: getThemeValue("foreground"), font: { color: "#fff" } },
    showlegend: false,
    bargap: 0.15,
    xaxis: { ...axis, showgrid: false, ...xaxis },
    yaxis: { ...axis, rangemode: "tozero", nticks: 6, ticksuffix: " ", ...yaxis },
    ...overrides,
  };
}

/** Plots are drawn asynchronously, one per task, so that the rest of the view appears first. */
function renderPlot(description, traces, layout, height = 220) {
  const element = html("div", { class: "plot", role: "img", "aria-label": description, style: `height: ${height}px` });
  const schedulePlot = (width) => {
    renderQueue = renderQueue.then(yieldToEventLoop).then(() => {
      if (!element.isConnected) return null;
      return Plotly.react(element, traces, buildLayout(layout, width, height), { displayModeBar: false });
    });
  };
  return observeSize(element, schedulePlot, () => Plotly.purge(element));
}

const buildAxisTitle = (text) => ({ text, standoff: 8, font: { size: 12 } });

const buildIntegerAxis = (values) => ({ tickformat: ",d", dtick: Math.max(...values) < 6 ? 1 : undefined });

function buildBarTrace(x, y, hovertemplate) {
  return { type: "bar", x, y, marker: { color: getThemeValue("accent") }, hovertemplate: `${hovertemplate}<extra></extra>` };
}

export function plotYearlyCounts(years, column) {
  const [x, y] = ["year", column].map((name) => years.map((row) => row[name]));
  const xaxis = { tickformat: "d", nticks: 7, dtick: x.at(-1) - x[0] < 7 ? 1 : undefined };
  const trace = buildBarTrace(x, y, `%{x}: %{y:,} ${column}`);
  return renderPlot(`Bar chart of ${column} per year`, [trace], { xaxis, yaxis: buildIntegerAxis(y) }, 170);
}

/** Return bins of width 1 for a range below `MAX_UNIT_BINS`, and roughly logarithmic bins otherwise. */
function computeBinEdges(min, max) {
  if (max - min < MAX_UNIT_BINS) return Array.from({ length: max - min + 2 }, (_, index) => min + index);
  const edges = [0, 1, 2, 3, 4, 5, 7];
  for (let scale = 1; edges.at(-1) <= max; scale *= 10) edges.push(...DECADE_BIN_EDGES.map((edge) => edge * scale));
  return edges.filter((_, index) => (edges[index + 1] ?? Infinity) > min && (edges[index - 1] ?? 0) <= max);
}

/** `counts` holds [value, count] pairs in ascending order of value. */
export function plotHistogram(counts, xLabel, yLabel) {
  const edges = computeBinEdges(counts[0][0], counts.at(-1)[0]);
  const labels = edges.slice(1).map((end, index) => formatRange(edges[index], end - 1));
  const heights = labels.map(() => 0);
  for (const [value, count] of counts) heights[edges.findLastIndex((edge) => edge <= value)] += count;
  const isLogarithmic = edges.at(-1) - edges[0] > labels.length;
  const title = buildAxisTitle(isLogarithmic ? `${xLabel}, in widening ranges` : xLabel);
  return renderPlot(`Histogram of ${yLabel} by their number of ${xLabel}`, [buildBarTrace(labels, heights, `%{y:,} ${yLabel} with %{x}`)], {
    xaxis: { type: "category", title, nticks: isLogarithmic ? 30 : 12 },
    yaxis: { ...buildIntegerAxis(heights), title: buildAxisTitle(yLabel) },
  });
}

/** Plot five quantiles as a box on a logarithmic axis, with a marker at `value` unless it is 0. */
export function plotBox(name, [low, q1, median, q3, high], value) {
  const box = { type: "box", orientation: "h", y: [0], lowerfence: [low], q1: [q1], median: [median], q3: [q3], upperfence: [high] };
  const style = { line: { color: getThemeValue("muted"), width: 1.2 }, fillcolor: getThemeValue("tint"), hoverinfo: "skip" };
  const marker = { symbol: "diamond", size: 13, color: getThemeValue("highlight"), line: { color: "#fff", width: 1 } };
  const point = { type: "scatter", mode: "markers", x: [value || null], y: [0], marker, hovertemplate: "about %{x:.2g}<extra></extra>" };
  const [min, max] = [Math.min(low, value || low), Math.max(high, value)].map(Math.log10);
  const decades = max - min;
  const range = [min - 0.05 * decades - 0.05, max + 0.05 * decades + 0.05];
  const dtick = decades > 1.5 && decades < 7 ? 1 : undefined;
  const xaxis = { type: "log", range, showgrid: true, exponentformat: "power", minorloglabels: "complete", nticks: 6, dtick };
  const layout = { xaxis, yaxis: { visible: false, range: [-0.5, 0.5] }, margin: { l: 12, r: 12, t: 2, b: 26 } };
  return renderPlot(`Box plot of ${name}`, [{ ...box, ...style }, point], layout, 74);
}

export function plotTrend(periods, shares) {
  const line = { color: getThemeValue("accent"), width: 2.5 };
  const hovertemplate = "%{x}: %{y:.1%}<extra></extra>";
  const trace = { type: "scatter", mode: "lines+markers", x: periods.map(formatPeriod), y: shares, line, hovertemplate };
  return renderPlot("Line chart of the topic's share in each period", [trace], {
    xaxis: { type: "category", nticks: 8 },
    yaxis: { tickformat: ".1~%", title: buildAxisTitle("paper share") },
  });
}
