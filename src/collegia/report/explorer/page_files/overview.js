// The view #/overview: corpus counts, main events, distributions and the ingestion report.

import { getSummary } from "./chunks.js";
import {
  renderBars, renderCard, renderColumns, renderControls, renderEmptyState, renderHeading, renderHint, renderLink, renderListItems,
  renderMetrics, renderPagedList, renderSection, renderSelector, renderTable,
} from "./components.js";
import { html } from "./dom.js";
import { describeUncomputed, renderGroupLink } from "./entities.js";
import { formatEventCounts, getEventDetails, renderEvent, renderNoSignificantEvents } from "./events.js";
import { formatCount, formatInteger, formatList, formatPercent, formatPeriod, formatPeriodPhrase, formatRange, formatRate } from "./format.js";
import { describeMethod, formatMethod, renderTerm } from "./glossary.js";
import { MAIN_METHOD } from "./groups.js";
import { plotHistogram, plotYearlyCounts } from "./plots.js";
import { buildUrl, deriveUrl, parseOption } from "./router.js";

const INITIAL_PERIOD_PAIRS = 2;

export function renderOverviewView(parameters) {
  const { networks, years, periods, topics, synthetic, incomplete_year } = getSummary();
  const { papers, authors, links, methods } = networks.all;
  const yearRange = years.length ? `, ${formatRange(years[0].year, years.at(-1).year)}` : "";
  return [
    renderHeading(
      `A field in ${formatCount(papers, "paper")}${yearRange}`,
      "Who works with whom, on what, and how their groups change. Point at an underlined word, such as ",
      [renderTerm("community"), ", to have it explained."],
      synthetic && " This is the demo: its people and papers are made up.",
    ),
    renderMetrics([
      [formatInteger(papers), "papers"],
      [formatInteger(authors), "authors"],
      [formatInteger(links), renderTerm("link", "co-author links")],
      [formatInteger(methods[MAIN_METHOD].communities), renderTerm("community", "communities")],
      [formatInteger(topics), renderTerm("topic", "topics")],
      [formatInteger(periods.length), periods.length === 1 ? "period" : "periods"],
    ]),
    incomplete_year && html("p", { class: "notice" }, describeIncompleteYear(incomplete_year)),
    years.length > 1 &&
      renderColumns(
        "three",
        renderCard("Papers per year", null, plotYearlyCounts(years, "papers")),
        renderCard("Authors per year", null, plotYearlyCounts(years, "authors")),
        renderCard("Co-author links per year", null, plotYearlyCounts(years, "links")),
      ),
    periods.length > 1 ? renderColumns("wide-first", renderMainEventsCard(), renderLargestGroupsCard()) : renderLargestGroupsCard(),
    renderDistributionsCard(parameters),
    periods.length > 0 ? renderColumns("two", renderPeriodsCard(), renderIngestionCard()) : renderIngestionCard(),
  ];
}

function describeIncompleteYear(year) {
  return `${year} looks incomplete: it has far fewer papers than the years before. A decline in that year, or a group that seems to end, may only reflect the missing papers.`;
}

function renderMainEventsCard() {
  const { periods, changes, fdr } = getSummary();
  const hasSignificant = (pair) => changes[pair].main.sources.length > 0;
  const pairs = [...changes.keys()].reverse().sort((a, b) => hasSignificant(b) - hasSignificant(a));
  const renderPair = (pair) => {
    const { main, significant, others: { continue: continued, ...insignificant } } = changes[pair];
    const renderRow = (sources, row) => renderEvent({ ...getEventDetails(main, pair, row), sources, targets: main.targets[row] });
    const sentences = [
      hasSignificant(pair) ? ["Significant: ", formatEventCounts(significant), ". "] : "No event is significant. ",
      Object.keys(insignificant).length > 0 && ["Possibly noise: ", formatEventCounts(insignificant), ". "],
      continued && [formatEventCounts({ continue: continued }), ". "],
    ];
    return renderSection(
      `From ${formatPeriod(periods[pair])} to ${formatPeriod(periods[pair + 1])}`,
      main.sources.map(renderRow),
      hasSignificant(pair) || Object.keys(changes[pair].others).length
        ? renderHint(sentences, renderLink(buildUrl("evolution", { from: periods[pair] }), "See them all"))
        : renderHint("Neither period has a community of more than one paper."),
    );
  };
  const description = [
    ["The strongest ", renderTerm("significant"), ` events of each type, at a false discovery rate of ${formatRate(fdr)}. `],
    "Click the counts to see the papers.",
  ];
  return renderCard(
    "What happened",
    pairs.some(hasSignificant) ? description : null,
    !pairs.some(hasSignificant) && renderNoSignificantEvents(),
    renderPagedList(pairs, renderPair, INITIAL_PERIOD_PAIRS, "plain", 0),
    renderHint("Events of ", renderTerm("one-paper team", "one-paper teams"), " are counted only if they are significant."),
  );
}

function renderLargestGroupsCard() {
  const { largest } = getSummary();
  const rows = largest.map((group) => ({ label: renderGroupLink(group), value: group.size, text: formatInteger(group.size), colour: group.colour }));
  return renderCard(
    "The largest communities",
    rows.length > 0 && `Their members ${formatPeriodPhrase(largest[0].period)}. Each is named by what sets its papers apart.`,
    rows.length ? renderBars(rows) : renderEmptyState("No two authors wrote a paper together, so there are no communities."),
  );
}

function renderDistributionsCard(parameters) {
  const { networks, periods, methods } = getSummary();
  const period = parseOption(parameters.period, periods, "all");
  const method = parseOption(parameters.method, methods);
  const network = networks[period];
  const sizes = network.methods[method]?.sizes ?? [];
  const degrees = network.degrees.map(({ degree, authors }) => [degree, authors]);
  const buildOptions = (name, values, format) => values.map((value) => ({ value, text: format(value), href: deriveUrl({ [name]: value }) }));
  const degreePlot = degrees.length ? plotHistogram(degrees, "co-authors (degree)", "authors") : renderEmptyState("Nobody published in this period.");
  const sizePlot = sizes.length
    ? plotHistogram(sizes, "members", "communities")
    : renderEmptyState(describeUncomputed([period], method) || "This method finds no community here.");
  return renderCard(
    "The shape of collaboration",
    null,
    renderControls(
      renderSelector("Period", buildOptions("period", ["all", ...periods], formatPeriod), period),
      renderSelector("Method", buildOptions("method", methods, formatMethod), method),
    ),
    renderColumns("two", renderSection("How many co-authors people have", degreePlot), renderSection("How large communities are", sizePlot)),
    network.links > 0 && renderSection("The methods compared", renderHint(describeMethod(method)), renderMethodsTable(network)),
  );
}

function renderMethodsTable({ methods, not_computed }) {
  const header = [
    "Method", "Communities", renderTerm("one-paper team", "One-paper teams"), renderTerm("coverage", "Coverage"),
    "Largest", renderTerm("overlapping author", "Overlapping authors"), renderTerm("modularity", "Modularity"),
  ];
  const rows = Object.values(methods).map((statistics) => [
    formatMethod(statistics.method),
    formatInteger(statistics.communities),
    formatInteger(statistics.communities - statistics.lasting),
    formatPercent(statistics.coverage),
    [statistics.giants > 0 && [renderTerm("giant", "a giant"), " of "], formatInteger(statistics.largest)],
    formatInteger(statistics.overlapping_authors),
    statistics.modularity?.toFixed(2) ?? "–",
  ]);
  const uncomputedRows = Object.keys(not_computed).map((method) => [formatMethod(method), "not computed", ...header.slice(2).fill("–")]);
  return renderTable(header, [...rows, ...uncomputedRows]);
}

function renderPeriodsCard() {
  const { networks, periods } = getSummary();
  const rows = [...periods, "all"].map((period) => {
    const { papers, authors, links, methods } = networks[period];
    const name = renderLink(buildUrl("networks", { period }), formatPeriod(period));
    return [name, ...[papers, authors, links, methods[MAIN_METHOD].communities].map(formatInteger)];
  });
  const table = renderTable(["Period", "Papers", "Authors", "Links", "Communities"], rows);
  return renderCard("The periods", "Communities are found in each period separately.", html("div", { class: "scrollable-y" }, table));
}

function renderIngestionCard() {
  const { corpus, networks, outside_periods, periods } = getSummary();
  const { capped_papers, max_authors, isolated_authors } = networks.all;
  const formatNonzeroRows = (rows) => rows.filter(([, count]) => count).map(([label, count]) => [label, formatInteger(count)]);
  const recordRows = formatNonzeroRows([
    ["Records read", corpus.read],
    ["Merged: another record is the same paper", -corpus.merged],
    ...Object.entries(corpus.reasons).map(([reason, count]) => [`Left out: ${reason}`, -count]),
    [html("strong", {}, "Papers analysed"), corpus.papers],
  ]);
  const partialUseRows = formatNonzeroRows([
    ["Papers with no author: in no network", corpus.papers_without_authors],
    ["Papers with no year: only under “All years”", corpus.papers_without_year],
    ["Papers outside the periods: only under “All years”", periods.length && outside_periods],
    [`Papers with over ${max_authors} authors: make no links`, capped_papers],
    ["Authors with no co-author: in no community", isolated_authors],
  ]);
  const renderNotes = (title, notes) => renderSection(title, html("ul", { class: "notes" }, renderListItems(notes)));
  const [parseErrors, omissions] = [corpus.parse_errors.map(({ name, error }) => `${name}: ${error}`), describeOmissions()];
  return renderCard(
    "What was read, and what was left out",
    [`From ${formatCount(corpus.files, "file")}${corpus.names.length ? ": " : ""}`, formatList(corpus.names), "."],
    renderTable(["Records", "Number"], recordRows),
    !corpus.left_out && renderHint("No record was left out."),
    partialUseRows.length > 0 && renderTable(["Used in part", "Number"], partialUseRows),
    corpus.damaged_files > 0 && renderNotes(`${formatCount(corpus.damaged_files, "file")} could not be read in full`, parseErrors),
    omissions.length > 0 && renderNotes("Left out of this file, for size", omissions),
  );
}

/** Return one sentence for each kind of data that the size budget truncated. */
function describeOmissions() {
  const { people, papers, detailed_people, groups, detailed_groups, links, links_per_person } = getSummary().limits;
  const describeTruncation = ([included, total], suffix) => included < total && `It holds ${formatInteger(included)} of the ${formatInteger(total)} ${suffix}`;
  return [
    describeTruncation(people, "authors: those with most papers."),
    describeTruncation(papers, "papers: each author's latest, and some of those behind significant events."),
    describeTruncation(groups, "communities of all periods and methods: the largest."),
    describeTruncation(links, `links of all networks: each person's ${links_per_person} strongest.`),
    detailed_people < people[0] &&
      `Beyond the ${formatInteger(detailed_people)} authors with most papers, the lists of key phrases, topics and similar researchers are shorter.`,
    detailed_groups && `Only the ${formatInteger(detailed_groups)} largest groups of each network have key phrases.`,
  ].filter(Boolean);
}

export function renderOmissionsNotice() {
  const omissions = describeOmissions();
  if (!omissions.length) return null;
  return html(
    "details",
    {},
    html("summary", {}, "This file leaves some detail out, to stay small enough to mail."),
    html("ul", {}, renderListItems([...omissions, "The tables and exports of the run hold everything."])),
  );
}
