// The views #/topics and #/topic.

import { getChunk, loadChunks } from "./chunks.js";
import {
  renderAside, renderBackLink, renderBadge, renderBars, renderCard, renderColumns, renderControls, renderEmptyState, renderHeading,
  renderHint, renderLink, renderPagedList, renderSearchBox, renderSelector, renderStack, renderTable,
} from "./components.js";
import { html, setChildren, svg } from "./dom.js";
import { getTopicsById, renderGroupLink, renderPaperList, renderPersonLink, renderSearchLink } from "./entities.js";
import { formatCount, formatDecimal, formatInteger, formatPercent, formatPeriod } from "./format.js";
import { renderTerm } from "./glossary.js";
import { plotTrend } from "./plots.js";
import { buildUrl, deriveUrl, parseIndex, parseOption } from "./router.js";
import { buildSearchIndex, findMatchingRows } from "./search.js";
import { formatInterval, plotYearlyShares } from "./yearly-plot.js";

const MAX_TILE_WORDS = 8;
const MAX_COVERAGE_RANGE = 0.2; // A trend gets a warning if text coverage varies more than this.

const dropNulls = (values) => values.filter((value) => value !== null);
const hasPeriodSeries = ({ by_period }) => dropNulls(by_period?.share ?? []).length > 1;
const formatSlope = (slope) => `${slope > 0 ? "+" : "−"}${formatDecimal(100 * Math.abs(slope))}`;
const formatQValue = (qValue) => (qValue < 0.001 ? "q < 0.001" : `q = ${formatDecimal(qValue)}`);

const ORDER_LABELS = { largest: "Largest", rising: "Rising", falling: "Falling" };

/** The orders "rising" and "falling" list only the significant trends, steepest first. */
function selectTopics(topics, order) {
  if (order === "largest") return topics.toSorted((a, b) => b.paper_share - a.paper_share);
  return topics.filter(({ test }) => test.direction === order).sort((a, b) => Math.abs(b.test.slope) - Math.abs(a.test.slope));
}

export async function renderTopicsView(parameters) {
  await loadChunks("topics");
  const { list, test_summary } = getChunk("topics");
  const title = "What the field writes about";
  if (!list.length) {
    return [renderHeading(title), renderEmptyState("The papers have too little text to learn topics from. Titles, keywords, abstracts and full texts all count.")];
  }
  const orders = list[0].test ? Object.keys(ORDER_LABELS) : ["largest"];
  const order = parseOption(parameters.order, orders);
  const topics = selectTopics(list, order);
  const emptyText = topics.length ? `No ${order === "largest" ? "" : `${order} `}topic has that among its leading words.` : `No topic is ${order} significantly.`;
  const searchIndex = buildSearchIndex(topics.map(({ label, words }) => `${label} ${words.map(({ word }) => word).join(" ")}`));
  const [results, orderSelector] = [html("div", {}), html("div", {})];
  const updateResults = (query) => {
    const matches = findMatchingRows(searchIndex, query).map((row) => topics[row]);
    const options = orders.map((value) => ({ value, text: ORDER_LABELS[value], href: deriveUrl({ order: value }) }));
    setChildren(results, matches.length ? renderPagedList(matches, renderTile, 48, "tiles topics") : renderEmptyState(emptyText));
    setChildren(orderSelector, renderSelector("Order", options, order));
  };
  return [
    renderHeading(
      title,
      ["The papers' words fall into ", renderTerm("topic", formatCount(list.length, "topic")), ". "],
      `Each shows its paper share, which is its mean weight in a paper${hasPeriodSeries(list[0]) ? ", overall and by period" : ""}. `,
      test_summary,
    ),
    renderControls(renderSearchBox("Find a topic by its words", parameters.q, updateResults), orderSelector),
    results,
  ];
}

function renderSparkline(trend) {
  const maxShare = Math.max(...dropNulls(trend)) || 1;
  const points = dropNulls(trend.map((share, index) => (share === null ? null : [2 + (86 * index) / (trend.length - 1), 29 - (26 * share) / maxShare])));
  return svg(
    "svg",
    { class: "sparkline", viewBox: "0 0 90 30", "aria-hidden": "true" },
    svg("polygon", { points: `${points[0][0]},30 ${points.join(" ")} ${points.at(-1)[0]},30` }),
    svg("polyline", { points: points.join(" ") }),
  );
}

function renderTile(topic) {
  const { direction, slope } = topic.test ?? {};
  const outcome = direction in ORDER_LABELS ? `${ORDER_LABELS[direction]}, ${formatSlope(slope)} points a year` : "No significant trend";
  const sparkline = hasPeriodSeries(topic) && renderSparkline(topic.by_period.share);
  return html(
    "a",
    { href: buildUrl("topic", { id: topic.id }), class: "card" },
    html("div", { class: "title" }, topic.label),
    html("div", { class: "byline" }, topic.words.slice(0, MAX_TILE_WORDS).map(({ word }) => word).join(", ")),
    html("div", { class: "trend" }, html("strong", {}, formatPercent(topic.paper_share)), sparkline && [renderAside("by period"), sparkline]),
    topic.test && html("div", { class: "byline outcome" }, direction === "none" ? outcome : renderBadge(outcome)),
  );
}

export async function renderTopicView(parameters) {
  await loadChunks("topics", "people", "papers");
  const topic = getTopicsById().get(parseIndex(parameters.id));
  if (!topic) return [renderHeading("No such topic"), renderEmptyState(renderLink(buildUrl("topics"), "See those that there are."))];
  const wordRows = topic.words.map(({ word, probability }) => ({ label: renderSearchLink(word), value: probability, text: formatPercent(probability) }));
  const renderAuthor = (person) => [renderPersonLink(person), renderAside(`${formatCount(getChunk("people").papers[person], "paper")} in all`)];
  const renderCommunity = (group) => [renderGroupLink(group), renderAside(`${formatPeriod(group.period)} · ${formatCount(group.size, "member")}`)];
  return [
    renderBackLink(buildUrl("topics"), "Topics"),
    renderHeading(
      topic.label,
      ["This ", renderTerm("topic"), ` has a paper share of ${formatPercent(topic.paper_share)} (its mean weight in a paper)`],
      ` and a token share of ${formatPercent(topic.token_share)} (its part of all the words, so long papers count more).`,
      topic.coherence !== null && [" Its ", renderTerm("coherence"), ` is ${topic.coherence.toFixed(2)}.`],
    ),
    renderColumns(
      "two",
      renderStack(
        renderCard("Its words", "How much of the topic each one makes up.", renderBars(wordRows)),
        topic.papers.length > 0 && renderCard("Typical papers", null, renderPaperList(topic.papers, 5, true)),
        topic.authors.length > 0 && renderCard("Leading authors", "Those who wrote most on it.", renderPagedList(topic.authors, renderAuthor, 8, "rows key-value")),
      ),
      renderStack(
        topic.test && renderYearlyCard(topic),
        hasPeriodSeries(topic) && renderPeriodCard(topic),
        renderCard(
          "Leading communities",
          topic.communities.length ? "Those in which most pairs of co-authors share it." : "It is among no community's main topics.",
          renderPagedList(topic.communities, renderCommunity, 8, "rows key-value"),
        ),
      ),
    ),
  ];
}

function describeTest({ direction, slope, q_value }) {
  if (direction === "none") return `No significant trend (${formatQValue(q_value)}).`;
  return `${ORDER_LABELS[direction]} significantly (${formatQValue(q_value)}), at ${formatSlope(slope)} percentage points a year on average.`;
}

function renderYearlyCard({ by_year, test }) {
  const { years, incomplete_year, omission_caption, basis } = getChunk("topics");
  const [minCoverage, maxCoverage] = [Math.min(...years.coverage), Math.max(...years.coverage)];
  return renderCard(
    "Its paper share by year",
    describeTest(test),
    plotYearlyShares(by_year, years, incomplete_year),
    renderHint(
      "The band is the 95% confidence interval. ",
      omission_caption && `${omission_caption} `,
      incomplete_year && `The hollow point marks ${incomplete_year}, which looks incomplete. `,
      basis,
    ),
    maxCoverage - minCoverage > MAX_COVERAGE_RANGE &&
      renderHint(`Depending on the year, ${formatInterval(minCoverage, maxCoverage)} of the papers have an abstract or full text.`),
  );
}

function renderPeriodCard({ by_period: { share, low, high } }) {
  const { names, papers } = getChunk("topics").periods;
  const buildRow = (name, index) =>
    share[index] === null ? null : [formatPeriod(name), formatPercent(share[index]), formatInterval(low[index], high[index]), formatInteger(papers[index])];
  const table = renderTable(["Period", "Paper share", "95% interval", "Papers counted"], dropNulls(names.map(buildRow)));
  return renderCard("Its paper share by period", null, plotTrend(names, share), table);
}
