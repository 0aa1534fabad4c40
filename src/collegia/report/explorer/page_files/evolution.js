// The view #/evolution: the alluvial diagram, the lineage search and the events.

import { renderAlluvialDiagram, renderAlluvialLegend } from "./alluvial.js";
import { getChunk, getRecord, getSummary, loadChunks, memoize } from "./chunks.js";
import {
  renderAside, renderButton, renderCard, renderControls, renderEmptyState, renderHeading, renderHint, renderLink, renderPagedList,
  renderSearchBox, renderSelector,
} from "./components.js";
import { html, setChildren } from "./dom.js";
import { buildGroupUrl, buildLineageUrl, describeUncomputed, renderGroupLink } from "./entities.js";
import { EVENT_TYPES, getEvent, renderEvent, renderNoSignificantEvents } from "./events.js";
import { formatCount, formatInteger, formatPeriod } from "./format.js";
import { describeMethod, formatMethod, renderTerm } from "./glossary.js";
import { loadGroups } from "./groups.js";
import { buildUrl, deriveUrl, parseIndex, parseOption } from "./router.js";
import { buildSearchIndex, findMatchingRows, hasWords } from "./search.js";

const TITLE = "How the communities changed";

export async function renderEvolutionView(parameters) {
  const { periods, methods } = getSummary();
  if (periods.length < 2) return [renderHeading(TITLE), renderTooFewPeriods(periods)];
  const method = parseOption(parameters.method, methods);
  await Promise.all([loadChunks(`evolution/${method}`), loadGroups(periods, method)]);
  const options = methods.map((value) => ({ value, text: formatMethod(value), href: buildUrl("evolution", { method: value }) }));
  const uncomputedNotice = describeUncomputed(periods, method);
  return [
    renderHeading(
      TITLE,
      ["Each row is a ", renderTerm("lineage"), ": one ", renderTerm("community"), " followed through time. "],
      ["A ribbon is a ", renderTerm("match"), ", as thick as the number of people who went that way. Click one to see who they are."],
    ),
    renderControls(renderSelector("Method", options, method), renderHint(describeMethod(method))),
    uncomputedNotice && renderHint(uncomputedNotice),
    getChunk(`evolution/${method}`).diagrams.length
      ? [renderSignificanceNotice(method), renderDiagramCard(method, parameters), renderEventsCard(method, parameters)]
      : renderEmptyState(`This method finds no community in any period${uncomputedNotice && " for which it was computed"}.`),
  ];
}

function renderSignificanceNotice(method) {
  const { events } = getChunk(`evolution/${method}`);
  return events.some(({ total }) => total) && !events.some(({ significant_total }) => significant_total) && renderNoSignificantEvents();
}

function renderTooFewPeriods([period]) {
  const remedy = ["Run it again with two or more in ", html("code", {}, "--periods"), ". "];
  const message = period
    ? [`This run has only one period, ${formatPeriod(period)}, so there is nothing to compare. `, remedy]
    : "No paper has a year, so there are no periods to compare. ";
  return renderEmptyState(message, renderLink(buildUrl("networks"), "See the network instead."));
}

function renderDiagramCard(method, parameters) {
  const { diagrams, lineages, events } = getChunk(`evolution/${method}`);
  const page = Math.max(1, parseIndex(parameters.page, diagrams.length + 1) ?? 1);
  const renderPageButton = (target, text, id) => diagrams[target - 1] && renderButton(deriveUrl({ page: target, lineage: null }), text, id);
  const drawnCount = new Set(diagrams.flatMap(({ lanes }) => [...lanes.lineage])).size;
  const results = html("div", { "aria-live": "polite" });
  const updateResults = (query) => setChildren(results, hasWords(query) && renderLineageResults(method, query));
  return html(
    "section",
    { class: "card" },
    renderControls(
      renderSearchBox("Find a lineage", parameters.q, updateResults),
      renderAside(
        `Page ${page} of ${diagrams.length}: `,
        events.some(({ significant_total }) => significant_total) ? "the main significant events first, then the largest" : "the largest first",
        drawnCount < lineages.total && `. The pages hold ${formatInteger(drawnCount)} of the ${formatInteger(lineages.total)} lineages`,
      ),
      renderPageButton(page - 1, "← Previous", "previous"),
      renderPageButton(page + 1, "Next →", "next"),
    ),
    results,
    renderAlluvialLegend(),
    renderAlluvialDiagram(diagrams[page - 1], method, parseIndex(parameters.lineage)),
  );
}

const getLineageSearchIndex = memoize((method) => buildSearchIndex(getChunk(`evolution/${method}`).lineages.columns.name));

function renderLineageResults(method, query) {
  const { periods } = getSummary();
  const { total, columns } = getChunk(`evolution/${method}`).lineages;
  const renderLineage = (row) => {
    const { id, name, colour, first, last, community } = getRecord(columns, row);
    const href = buildLineageUrl(method, id) || buildGroupUrl({ period: periods[last], method, id: community });
    const lifespan = renderAside(formatPeriod(periods[first]), last > first && ` to ${formatPeriod(periods[last])}`);
    return [renderGroupLink({ name, colour }, href), " ", lifespan];
  };
  const rows = findMatchingRows(getLineageSearchIndex(method), query);
  const scope = columns.id.length < total ? ` among the ${formatInteger(columns.id.length)} largest` : "";
  return [renderHint(`${formatCount(rows.length, "lineage")} of that name${scope}.`), renderPagedList(rows, renderLineage, 5)];
}

function renderEventsCard(method, parameters) {
  const { periods } = getSummary();
  const sourcePeriod = parseOption(parameters.from, periods.slice(0, -1), periods.at(-2));
  const pair = periods.indexOf(sourcePeriod);
  const targetPeriod = periods[pair + 1];
  const events = getChunk(`evolution/${method}`).events[pair];
  const { type: rowTypes, significant } = events.columns;
  const filterRows = (type) => [...rowTypes.keys()].filter((row) => type === "any" || (type === "significant" ? significant[row] : rowTypes[row] === type));
  const types = ["any", ...["significant", ...Object.keys(EVENT_TYPES)].filter((type) => filterRows(type).length)];
  const selectedType = parseOption(parameters.type, types);
  const pairOptions = periods.slice(0, -1).map((value, index) => ({
    value,
    text: `${formatPeriod(value)} → ${formatPeriod(periods[index + 1])}`,
    href: deriveUrl({ from: value }),
  }));
  const typeOptions = types.map((value) => ({
    value,
    text: `${EVENT_TYPES[value]?.label ?? (value === "any" ? "All" : "Significant")} (${formatInteger(filterRows(value).length)})`,
    href: deriveUrl({ type: value }),
  }));
  const renderRow = (row) => renderEvent(getEvent(method, pair, row));
  const card = renderCard(
    `Events from ${formatPeriod(sourcePeriod)} to ${formatPeriod(targetPeriod)}`,
    events.total > 0 && [
      events.significant_total ? `${formatCount(events.significant_total, "event")} ${events.significant_total === 1 ? "is" : "are"} ` : "No event is ",
      [renderTerm("significant"), ". The strongest come first. Click the counts to see the papers. Events of "],
      [renderTerm("one-paper team", "one-paper teams"), " are left out unless they are significant."],
      rowTypes.length < events.total && ` This file holds ${formatInteger(rowTypes.length)} of the ${formatInteger(events.total)} events.`,
    ],
    renderControls(
      renderSelector("Periods", pairOptions, sourcePeriod, { asMenu: periods.length > 4 }),
      types.length > 2 && renderSelector("Event", typeOptions, selectedType, { asMenu: false }),
    ),
    rowTypes.length
      ? renderPagedList(filterRows(selectedType), renderRow, 10, "plain")
      : renderEmptyState(describeUncomputed([sourcePeriod, targetPeriod], method) || "There are none."),
  );
  card.toggleAttribute("data-scroll-target", "from" in parameters && !("page" in parameters));
  return card;
}
