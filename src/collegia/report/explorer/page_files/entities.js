// URLs, links and list items for people, units, groups, topics and papers, shared by the views.

import { getChunk, getSummary, memoize } from "./chunks.js";
import { renderAside, renderBadge, renderBars, renderHint, renderLink, renderListItems, renderPagedList, renderSelector } from "./components.js";
import { getAuthors, getName } from "./corpus.js";
import { html } from "./dom.js";
import { formatCount, formatInteger, formatPercent, formatPeriodPhrase, joinItems, splitGroupName, truncateText } from "./format.js";
import { formatMethod, renderTerm } from "./glossary.js";
import { buildUrl, deriveUrl } from "./router.js";

const MAX_BYLINE_AUTHORS = 8;
const MAX_UNIT_OPTIONS = 300;

export const renderPersonLink = (person) => renderLink(buildUrl("person", { id: person }), getName(person));

/** The menu lists the largest units and `selectedUnit`. Profiles link to the others. */
export function renderUnitSelector(selectedUnit) {
  const { units } = getChunk("people");
  const indices = [...units.slice(0, MAX_UNIT_OPTIONS).keys(), ...(selectedUnit >= MAX_UNIT_OPTIONS ? [selectedUnit] : [])];
  const buildOption = (unit) => ({ value: unit, text: truncateText(units[unit] ?? "All units", 60), href: deriveUrl({ unit }) });
  return renderSelector("Unit", [undefined, ...indices].map(buildOption), selectedUnit, { asMenu: true });
}

export const buildGroupUrl = ({ period, method, id }) => buildUrl("networks", { period, method, group: id, open: id });

export const buildMatchUrl = (source, target) =>
  buildUrl("match", { method: source.method, period: source.period, source: source.id, target: target.id });

/** Return the URL of the diagram page that contains `lineage`, or false if none does. */
export function buildLineageUrl(method, lineage) {
  const page = getChunk(`evolution/${method}`).diagrams.findIndex(({ lanes }) => lanes.lineage.includes(lineage)) + 1;
  return page > 0 && buildUrl("evolution", { method, page, lineage });
}

/** `detail` is appended to the authors in the parentheses after the subject. */
export function renderGroupName({ name, colour }, detail) {
  const [subject, authors] = splitGroupName(name);
  const suffix = [authors, detail].filter(Boolean).join(", ");
  return [html("span", { class: "subject", style: `--colour: ${colour}` }, subject), suffix && [" ", renderAside(`(${suffix})`)]];
}

export function renderGroupLink(group, href = buildGroupUrl(group), detail = "") {
  return html("a", { href, class: "group" }, renderGroupName(group, detail));
}

export const renderGroupLinkWithSize = (group) => renderGroupLink(group, buildGroupUrl(group), formatCount(group.size, "person"));

export function renderGroupBadge({ giant, lasting }) {
  if (giant) return renderBadge(renderTerm("giant"));
  return !lasting && renderBadge(renderTerm("one-paper team"));
}

export const getTopicsById = memoize(() => new Map(getChunk("topics").list.map((topic) => [topic.id, topic])));

export const renderTopicLink = (id) => renderLink(buildUrl("topic", { id }), getTopicsById().get(id).label);

export const renderSearchLink = (query) => renderLink(buildUrl("people", { q: query }), query);

export const renderPhraseList = (phrases) => html("ul", { class: "chips" }, renderListItems(phrases.map(renderSearchLink)));

/** `support` is negative if the run had no replicates. */
export const isWeakSupport = (support) => support >= 0 && support < getSummary().well_supported;

/** A weak `support` that would round up to the threshold is shown with one decimal. */
export function formatSupport(support) {
  const roundsUp = isWeakSupport(support) && formatPercent(support) === formatPercent(getSummary().well_supported);
  return roundsUp ? `${(100 * support).toFixed(1)}%` : formatPercent(support);
}

export function renderSupportBadge(support) {
  if (support < 0) return null;
  return html("span", { class: isWeakSupport(support) ? "badge weak" : "badge" }, renderTerm("support"), ` ${formatSupport(support)}`);
}

export const isComputed = (period, method) => !(method in getSummary().networks[period].not_computed);

/** Return one sentence for each of `periods` in which `method` was not computed. */
export function describeUncomputed(periods, method) {
  const describePeriod = (period) =>
    `“${formatMethod(method)}” was not computed ${formatPeriodPhrase(period)}: ${getSummary().networks[period].not_computed[method]}`;
  return periods.filter((period) => !isComputed(period, method)).map(describePeriod).join(" ");
}

export function renderFMeasureBars(members, getColour, maxValue) {
  const buildRow = ({ person, ff }) => ({ label: renderPersonLink(person), value: ff, text: ff.toFixed(3), colour: getColour(person) });
  return renderBars(members.map(buildRow), maxValue);
}

function renderDoiLink(doi) {
  const href = `https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`;
  return html("a", { href, target: "_blank", rel: "noopener noreferrer", class: "doi" }, `doi:${doi}`);
}

function renderPaper(paper) {
  const { title, doi, year, venue, venues, author_count } = getChunk("papers");
  const authors = Array.from(getAuthors(paper).slice(0, MAX_BYLINE_AUTHORS), renderPersonLink);
  if (author_count[paper] > authors.length) authors.push(`and ${formatInteger(author_count[paper] - authors.length)} more`);
  return [
    html("div", { class: "title" }, title[paper] || "(No title)"),
    html("div", { class: "byline" }, joinItems(authors, "; ")),
    renderAside(joinItems([year[paper], venues[venue[paper]], doi[paper] && renderDoiLink(doi[paper])])),
  ];
}

/** `isComplete` means that the size budget cannot have removed a paper from this list. */
export function renderPaperList(papers, pageSize = 8, isComplete = false) {
  const [included, total] = getSummary().limits.papers;
  const notice = `To stay small, this file holds ${formatInteger(included)} of the ${formatInteger(total)} papers, so some may be missing here.`;
  return [renderPagedList(papers, renderPaper, pageSize, "rows papers"), included < total && !isComplete && renderHint(notice)];
}
