// Renders the events between two periods as sentences, with their q-values and evidence.

import { getChunk, getRecord, getSummary, loadChunks } from "./chunks.js";
import { renderBadge, renderHint, renderLink, renderSection } from "./components.js";
import { html } from "./dom.js";
import { buildMatchUrl, renderGroupLinkWithSize, renderPaperList } from "./entities.js";
import { formatCount, formatInteger, formatList, formatPeriod, formatRate } from "./format.js";
import { renderTerm } from "./glossary.js";
import { getGroups } from "./groups.js";

const MAX_LISTED_GROUPS = 3;
const PAPERS_PER_PAGE = 5;

export const EVENT_TYPES = {
  split: { label: "Split", countLabel: "split" },
  merge: { label: "Merged", countLabel: "formed by merging" },
  appear: { label: "New", countLabel: "appeared" },
  disperse: { label: "Dispersed", countLabel: "dispersed" },
  vanish: { label: "Ended", countLabel: "ended" },
  dormant: { label: "Dormant", countLabel: "became dormant" },
  resume: { label: "Resumed", countLabel: "resumed" },
  regroup: { label: "Regrouped", countLabel: "regrouped" },
  continue: { label: "Went on", countLabel: "went on" },
};

const renderGroups = (groups) => formatList(groups.map(renderGroupLinkWithSize), MAX_LISTED_GROUPS);

const SENTENCE_TEMPLATES = {
  split: ({ sources, targets }) => [renderGroups(sources), " split into ", renderGroups(targets), "."],
  merge: ({ sources, targets }) => [renderGroups(sources), " merged into ", renderGroups(targets), "."],
  appear: ({ targets }) => [renderGroups(targets), " appeared."],
  disperse: ({ sources }) => [renderGroups(sources), " broke up, though many of its members still publish."],
  vanish: ({ sources }) => [renderGroups(sources), " ended: most of its members stopped publishing here."],
  dormant: ({ sources, gap_period }) => [renderGroups(sources), " became ", renderTerm("dormant"), `, and resumed in ${formatPeriod(gap_period)}.`],
  resume: ({ targets, gap_period }) => [renderGroups(targets), " resumed. It was ", renderTerm("dormant"), ` after ${formatPeriod(gap_period)}.`],
  regroup: ({ sources, targets }) => ["People of ", renderGroups(sources), " ", renderTerm("regroup", "regrouped"), " in ", renderGroups(targets), "."],
  continue: ({ sources, targets }) =>
    sources[0].name === targets[0].name
      ? [renderGroups(sources), ` went on, with ${formatInteger(targets[0].size)}.`]
      : [renderGroups(sources), " went on as ", renderGroups(targets), "."],
};

/** Return one row of packed `events` without its groups. `pair` is the index of the earlier period. */
export function getEventDetails(events, pair, row) {
  const [papers_before, papers_after] = [events.papers_before, events.papers_after].map((papers) => papers.getRow(row, "paper"));
  return { ...getRecord(events.columns, row), pair, papers_before, papers_after };
}

/** Needs the method's `evolution` chunk, and its groups in both periods. */
export function getEvent(method, pair, row) {
  const events = getChunk(`evolution/${method}`).events[pair];
  const resolveGroups = (side, column) => Array.from(events[side].getRow(row, "id"), (id) => getGroups(getSummary().periods[column], method).getById(id));
  return { ...getEventDetails(events, pair, row), sources: resolveGroups("sources", pair), targets: resolveGroups("targets", pair + 1) };
}

/** Return the events, other than continuations, that have `group` on `side` ("sources" or "targets"). */
export function findEvents(group, side) {
  const pair = getSummary().periods.indexOf(group.period) - (side === "targets" ? 1 : 0);
  const events = getChunk(`evolution/${group.method}`).events[pair];
  const isMatchingRow = (row) => events.columns.type[row] !== "continue" && events[side].getRow(row, "id").includes(group.id);
  return [...(events?.columns.type.keys() ?? [])].filter(isMatchingRow).map((row) => getEvent(group.method, pair, row));
}

function renderPeriodPapers(event, suffix, period) {
  const [papers, count, total] = ["papers", "count", "total"].map((name) => event[`${name}_${suffix}`]);
  return renderSection(
    `${formatPeriod(period)}: ${formatInteger(count)} of ${formatCount(total, "paper")}`,
    papers.length < count && renderHint(`To stay small, this file lists ${formatInteger(papers.length)} of the ${formatInteger(count)}. The run's events.parquet has them all.`),
    renderPaperList(papers, PAPERS_PER_PAGE, true),
  );
}

/** The papers are rendered when the element is first opened. */
function renderEvidence(event) {
  if (!event.count_before && !event.count_after) return event.evidence && html("div", { class: "evidence" }, event.evidence);
  const { periods } = getSummary();
  const element = html("details", { class: "evidence" }, html("summary", {}, event.evidence));
  const appendPapers = async () => {
    await loadChunks("people", "papers");
    const parts = event.sources.length > 1 ? event.sources : event.targets;
    const part = parts.length > 2 && parts.find(({ id }) => id === event.part);
    if (part) element.append(renderHint("The counted part is ", renderGroupLinkWithSize(part), "."));
    element.append(renderPeriodPapers(event, "before", periods[event.pair]), renderPeriodPapers(event, "after", periods[event.pair + 1]));
  };
  element.addEventListener("toggle", appendPapers, { once: true });
  return element;
}

function renderSignificanceBadge({ q_value, significant }) {
  if (!q_value) return null;
  return significant ? renderBadge(renderTerm("q-value", q_value)) : html("span", { class: "badge weak" }, renderTerm("q-value", q_value), ", possibly noise");
}

/** `sources` and `targets` of `event` are arrays of groups. */
export function renderEvent(event, { linksToMatch = true } = {}) {
  const { type, sources, targets } = event;
  const href = linksToMatch && sources.length > 0 && targets.length > 0 && buildMatchUrl(sources[0], targets[0]);
  return html(
    "div",
    { class: "event" },
    html("span", { class: "type" }, EVENT_TYPES[type].label),
    html("p", {}, SENTENCE_TEMPLATES[type](event)),
    html("span", { class: "verdict" }, href && renderLink(href, "See the match"), renderSignificanceBadge(event)),
    renderEvidence(event),
  );
}

export function formatEventCounts(counts) {
  const types = Object.keys(EVENT_TYPES).filter((type) => counts[type]);
  return formatList(types.map((type) => `${formatInteger(counts[type])} ${EVENT_TYPES[type].countLabel}`));
}

export function renderNoSignificantEvents() {
  return html(
    "p",
    { class: "notice" },
    ["No event is ", renderTerm("significant"), ` at a false discovery rate of ${formatRate(getSummary().fdr)}. `],
    "Either the groups did not change, or the corpus is too small to show it.",
  );
}
