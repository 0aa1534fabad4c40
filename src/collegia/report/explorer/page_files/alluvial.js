// Renders an alluvial diagram from the geometry that alluvial.py computes.

import { getRecords, getSummary } from "./chunks.js";
import { renderAside, renderLegend, renderResponsive, renderSwatch } from "./components.js";
import { attachTooltip, html, renderTooltipLines, svg } from "./dom.js";
import { buildGroupUrl, buildMatchUrl, formatSupport, isComputed, isWeakSupport } from "./entities.js";
import { formatCount, formatInteger, formatPeriod, splitGroupName } from "./format.js";
import { renderTerm } from "./glossary.js";
import { getGroups } from "./groups.js";

const MARGIN = { top: 44, bottom: 14, side: 44 };
const BLOCK_WIDTH = 34;
const MIN_COLUMN_SPACING = 120;
const MAX_STUB_LENGTH = 46;
const STUB_OFFSET_Y = 7;
const LUMA_WEIGHTS = [0.3, 0.59, 0.11];

const STUB_DESCRIPTIONS = {
  arrived: "had no paper in the period before",
  departed: "have no paper in the next period",
  moved: { in: "came from elsewhere in the field", out: "went elsewhere in the field" },
};

const EVENT_DESCRIPTIONS = {
  split: "Part of a significant split",
  merge: "Part of a significant merge",
  regroup: "Part of a change that is not significant: possibly noise",
};

function getFlowClass({ column, target_column, event, support }) {
  if (target_column > column + 1) return "flow gap";
  if (event && event !== "regroup") return "flow significant";
  return event || isWeakSupport(support) ? "flow weak" : "flow";
}

export function renderAlluvialLegend() {
  const { turnover } = getSummary().colours;
  return renderLegend([
    [renderSwatch(turnover.arrived, "arriving"), "newcomers to the field"],
    [renderSwatch(turnover.departed, "departing"), "stopped publishing"],
    [renderSwatch(turnover.moved, "departing"), "moved from or to a group not shown"],
    [renderSwatch("var(--foreground)", "outlined"), [renderTerm("significant"), " split or merge"]],
    [renderSwatch("var(--muted)", "dashed"), ["possibly noise: a ", renderTerm("regroup"), ", or weak ", renderTerm("support")]],
    [renderSwatch("var(--muted)", "dotted"), [renderTerm("dormant"), ", then resumed"]],
  ]);
}

function buildRibbonPath(left, right, [leftY, leftHeight], [rightY, rightHeight]) {
  const middle = (left + right) / 2;
  const buildCurve = (startY, endX, endY) => `C${middle},${startY} ${middle},${endY} ${endX},${endY}`;
  const [leftBottom, rightBottom] = [leftY + Math.max(leftHeight, 1.5), rightY + Math.max(rightHeight, 1.5)];
  return `M${left},${leftY} ${buildCurve(leftY, right, rightY)} V${rightBottom} ${buildCurve(rightBottom, left, leftBottom)} Z`;
}

/** Each stop is [colour, opacity]. */
function renderGradient(id, ...stops) {
  const renderStop = ([colour, opacity = 1], offset) => svg("stop", { offset, "stop-color": colour, "stop-opacity": opacity });
  return svg("linearGradient", { id }, stops.map(renderStop));
}

const computeLuma = (colour) => LUMA_WEIGHTS.reduce((sum, weight, channel) => sum + weight * parseInt(colour.substr(1 + 2 * channel, 2), 16), 0);

/** Use `lines` as both the accessible name and the tooltip of `element`. */
function attachDescription(element, ...lines) {
  element.setAttribute("aria-label", lines.filter(Boolean).join(". "));
  return attachTooltip(element, () => renderTooltipLines(lines));
}

class AlluvialRenderer {
  constructor(diagram, method, width) {
    Object.assign(this, { diagram, method, periods: getSummary().periods });
    this.columnSpacing = Math.max(MIN_COLUMN_SPACING, (width - 2 * MARGIN.side - BLOCK_WIDTH) / (this.periods.length - 1));
    this.colours = new Map(getRecords(diagram.lanes).map(({ lineage, colour }) => [lineage, colour]));
  }

  render() {
    const { diagram, periods } = this;
    const stubGradients = Object.entries(getSummary().colours.turnover).map(([kind, colour]) => [
      renderGradient(`${kind}-in`, [colour, 0], [colour, 0.9]),
      renderGradient(`${kind}-out`, [colour, 0.9], [colour, 0]),
    ]);
    const width = Math.floor(this.#getColumnX(periods.length - 1) + BLOCK_WIDTH + MARGIN.side);
    const height = MARGIN.top + diagram.height + MARGIN.bottom;
    const blocks = getRecords(diagram.blocks);
    const flows = getRecords(diagram.flows).sort((a, b) => b.authors - a.authors);
    return svg(
      "svg",
      { width, height, viewBox: `0 ${-MARGIN.top} ${width} ${height}`, role: "group", "aria-label": "Alluvial diagram" },
      stubGradients,
      periods.map((period, column) => this.#renderHeader(period, column)),
      getRecords(diagram.lanes).map((lane) => this.#renderLeaderLine(lane, blocks)),
      getRecords(diagram.stubs).map((stub) => this.#renderStub(stub)),
      flows.map((flow, index) => this.#renderFlow(flow, index)),
      blocks.map((block) => this.#renderBlock(block)),
    );
  }

  #getColumnX(column) {
    return MARGIN.side + column * this.columnSpacing;
  }

  #getGroup(column, id) {
    return getGroups(this.periods[column], this.method).getById(id);
  }

  #renderHeader(period, column) {
    const x = this.#getColumnX(column) + BLOCK_WIDTH / 2;
    const subtitle = isComputed(period, this.method) ? formatCount(getSummary().networks[period].authors, "author") : "not computed";
    return [
      svg("text", { x, y: 14 - MARGIN.top, class: "period" }, formatPeriod(period)),
      svg("text", { x, y: 30 - MARGIN.top, class: "authors" }, subtitle),
    ];
  }

  /** Connect a lane's label to its first block. */
  #renderLeaderLine({ lineage, y, height }, blocks) {
    const { column } = blocks.find((block) => block.lineage === lineage);
    return column > 0 && svg("path", { d: `M6,${y + height / 2} H${this.#getColumnX(column)}`, class: "leader-line" });
  }

  #renderBlock({ lineage, column, community, size, arrived, departed, y, height }) {
    const [group, colour, x] = [this.#getGroup(column, community), this.colours.get(lineage), this.#getColumnX(column)];
    const fitsLabel = height >= 12;
    const labelClass = fitsLabel && computeLuma(colour) <= 135 ? "size light" : "size";
    const label = { x: x + BLOCK_WIDTH / 2, y: fitsLabel ? y + height / 2 + 4 : y - 3, class: labelClass };
    const element = svg(
      "a",
      { href: buildGroupUrl(group), class: "block" },
      svg("rect", { x, y, width: BLOCK_WIDTH, height, rx: 2, fill: colour }),
      svg("text", label, size < 10000 ? formatInteger(size) : `${Math.round(size / 1000)}k`),
    );
    return attachDescription(
      element,
      group.name,
      `${formatCount(size, "member")} in ${formatPeriod(group.period)}`,
      group.giant && "A giant: not drawn to scale",
      arrived > 0 && `${formatInteger(arrived)} ${STUB_DESCRIPTIONS.arrived}`,
      departed > 0 && `${formatInteger(departed)} ${STUB_DESCRIPTIONS.departed}`,
    );
  }

  #renderFlow(flow, index) {
    const [source, target] = [this.#getGroup(flow.column, flow.source), this.#getGroup(flow.target_column, flow.target)];
    const [left, right] = [this.#getColumnX(flow.column) + BLOCK_WIDTH, this.#getColumnX(flow.target_column)];
    const d = buildRibbonPath(left, right, [flow.source_y, flow.source_height], [flow.target_y, flow.target_height]);
    const skippedPeriods = this.periods.slice(flow.column + 1, flow.target_column);
    const hasGap = skippedPeriods.length > 0;
    const isGapComputed = skippedPeriods.every((period) => isComputed(period, this.method));
    const gapDescription = isGapComputed ? " resumed after the group was dormant" : " across a period that was not computed";
    const element = svg(
      "a",
      { href: hasGap ? buildGroupUrl(target) : buildMatchUrl(source, target), class: getFlowClass(flow) },
      renderGradient(`flow-${index}`, [this.colours.get(flow.source_lineage)], [this.colours.get(flow.target_lineage)]),
      svg("path", { d, class: "hit-area" }),
      svg("path", { d, fill: `url(#flow-${index})`, class: "ribbon" }),
    );
    return attachDescription(
      element,
      formatCount(flow.authors, "person") + (hasGap ? gapDescription : ""),
      `From ${source.name}`,
      `To ${target.name}`,
      EVENT_DESCRIPTIONS[flow.event],
      flow.support >= 0 && `Support ${formatSupport(flow.support)}`,
    );
  }

  #renderStub({ column, side, kind, authors, y, height }) {
    const length = Math.min(MAX_STUB_LENGTH, this.columnSpacing / 4);
    const [base, tip] = [[y, height], [y + (kind === "moved" ? 0 : STUB_OFFSET_Y), height]];
    const [left, right] = [this.#getColumnX(column), this.#getColumnX(column) + BLOCK_WIDTH];
    const d = side === "in" ? buildRibbonPath(left - length, left, tip, base) : buildRibbonPath(right, right + length, base, tip);
    const element = svg("path", { d, fill: `url(#${kind}-${side})`, class: "stub" });
    return attachTooltip(element, () => `${formatInteger(authors)} ${STUB_DESCRIPTIONS[kind][side] ?? STUB_DESCRIPTIONS[kind]}`);
  }
}

export function renderAlluvialDiagram(diagram, method, highlightedLineage) {
  const blocks = getRecords(diagram.blocks);
  const renderLaneLabel = ({ lineage, name, y, height }) => {
    const { column, community } = blocks.findLast((block) => block.lineage === lineage);
    const [subject, authors] = splitGroupName(name);
    const href = buildGroupUrl({ period: getSummary().periods[column], method, id: community });
    const style = `top: ${MARGIN.top + y - 4}px; height: ${height + 8}px`;
    const attributes = { href, style, title: name, class: lineage === highlightedLineage ? "lane highlighted" : "lane" };
    return html("a", attributes, html("span", {}, subject), authors && renderAside(authors));
  };
  const height = MARGIN.top + diagram.height + MARGIN.bottom;
  const chart = renderResponsive("flows", height, (width) => new AlluvialRenderer(diagram, method, width).render());
  return html("div", { class: "alluvial" }, html("div", { class: "lanes" }, getRecords(diagram.lanes).map(renderLaneLabel)), chart);
}
