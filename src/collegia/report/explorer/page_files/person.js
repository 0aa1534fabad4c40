// The view #/person: a researcher's profile.

import { getChunk, getSummary, loadChunks } from "./chunks.js";
import {
  renderAside, renderBackLink, renderBadge, renderBars, renderCard, renderColumns, renderEmptyState, renderHeading, renderHint,
  renderLink, renderPagedList, renderSection, renderStack,
} from "./components.js";
import { countPeople, countValues, getCoauthors, getName, getPapers, getPhrases, getUnit, getUnitColour, getUnitName } from "./corpus.js";
import { html } from "./dom.js";
import { renderGroupLink, renderGroupLinkWithSize, renderPaperList, renderPersonLink, renderPhraseList, renderTopicLink } from "./entities.js";
import { formatCount, formatInteger, formatPercent, formatPeriod, formatRange, joinItems } from "./format.js";
import { renderTerm } from "./glossary.js";
import { AFFINITY, MAIN_METHOD, getGroupPhrases, getGroups, getMemberIds, getSalientMembers, loadGroups } from "./groups.js";
import { plotBox } from "./plots.js";
import { buildUrl, parseIndex } from "./router.js";

const CENTRALITY_TITLES = { betweenness: "Betweenness", eigenvector: "Eigenvector centrality" };
const MAX_CATEGORIES = 5;

export async function renderPersonView(parameters) {
  await Promise.all([
    loadChunks("papers", "phrases", "profiles", "nearest", "topics"),
    loadGroups([...getSummary().periods, "all"], MAIN_METHOD),
    loadGroups(["all"], AFFINITY),
  ]);
  const person = parseIndex(parameters.id, countPeople());
  if (person === undefined) return [renderHeading("No such person"), renderEmptyState(renderLink(buildUrl("people"), "Search for them by name."))];
  const [group] = getGroups("all", AFFINITY).getByPerson(person);
  const papers = getPapers(person);
  const years = papers.map((paper) => getChunk("papers").year[paper]).filter(Boolean);
  const paperCount = getChunk("people").papers[person];
  const attributes = [
    formatCount(paperCount, "paper"),
    years.length > 0 && papers.length === paperCount && formatRange(years.at(-1), years[0]),
    getUnitName(person) && renderUnitLink(getUnit(person)),
    renderLink(buildUrl("networks", { period: "all", person }), "in the co-authorship network"),
    group && renderLink(buildUrl("networks", { method: AFFINITY, person }), "in the affinity network"),
  ];
  return [
    renderBackLink(buildUrl("people"), "People"),
    renderHeading(getName(person), joinItems(attributes)),
    renderColumns(
      "two",
      renderStack(renderSubjectsCard(person, group), renderTimelineCard(person), renderCard("Papers", "Latest first.", renderPaperList(papers, 6))),
      renderStack(renderNearestCard(person), renderCoauthorsCard(person), renderCentralityCard(person), renderCompositionCard(person, group)),
    ),
  ];
}

const renderUnitLink = (unit) => renderLink(buildUrl("people", { unit }), getChunk("people").units[unit]);

function renderSubjectsCard(person, group) {
  const phrases = getPhrases(person);
  const topics = getChunk("profiles").topics.getRecords(person);
  const topicRows = topics.map(({ topic, percent }) => ({ label: renderTopicLink(topic), value: percent, text: `${percent}%` }));
  return renderCard(
    "What they write about",
    !phrases.length && !topics.length && "Their papers have too little text to tell.",
    phrases.length > 0 && renderSection(renderTerm("key phrases", "Key phrases"), renderPhraseList(phrases)),
    group && renderSection(["Their ", renderTerm("affinity group")], renderHint(renderGroupLinkWithSize(group)), renderPhraseList(getGroupPhrases(group))),
    topics.length > 0 && renderSection([renderTerm("topic", "Topics"), ", by share of their words"], renderBars(topicRows)),
  );
}

function renderTimelineCard(person) {
  const { periods, limits } = getSummary();
  const renderPeriod = (period) => {
    const [group] = getGroups(period, MAIN_METHOD).getByPerson(person);
    if (!group && !getPapers(person, period).length) return null;
    const isSalient = group && getSalientMembers(group).some((member) => member.person === person);
    const membership = group
      ? [renderGroupLinkWithSize(group), " ", isSalient && renderBadge(renderTerm("salient"))]
      : renderAside(getCoauthors(person).length && countPeople() < limits.people[1] ? "none in this file" : "no community");
    return html("li", {}, html("strong", {}, formatPeriod(period)), html("span", {}, membership));
  };
  return renderCard(
    "Communities over time",
    ["The ", renderTerm("community"), " that they were in, in each period in which they published. A ", renderTerm("lineage"), " keeps its colour."],
    html("ol", { class: "timeline" }, [...periods, "all"].map(renderPeriod)),
  );
}

function renderNearestCard(person) {
  const { by_person, terms, texts } = getChunk("nearest");
  const items = by_person.getRecords(person).map((neighbour, index) => {
    const sharedTerms = Array.from(terms.getRow(by_person.offsets[person] + index, "term"), (term) => texts[term]);
    const name = html("span", {}, renderPersonLink(neighbour.person), sharedTerms.length > 0 && html("div", { class: "byline" }, sharedTerms.join(", ")));
    return html("li", {}, name, renderAside((neighbour.percent / 100).toFixed(2)));
  });
  const description = items.length
    ? ["By ", renderTerm("affinity"), ", with words that they share. These are people they might want to meet."]
    : "Nobody else's papers are much like theirs.";
  return renderCard("Close in subject, but never co-authors", description, html("ul", { class: "rows key-value" }, items));
}

function renderCoauthorsCard(person) {
  const coauthors = getCoauthors(person);
  const renderCoauthor = ([coauthor, paperCount]) => [
    renderPersonLink(coauthor),
    renderLink(buildUrl("networks", { period: "all", person, with: coauthor }), renderAside(formatCount(paperCount, "joint paper"))),
  ];
  return coauthors.length > 0 && renderCard(formatCount(coauthors.length, "co-author"), null, renderPagedList(coauthors, renderCoauthor, 5, "rows key-value"));
}

function renderCentrality(person, column, title) {
  const { floor, steps, level, percentile, box, zeros, estimated } = getChunk("profiles")[column];
  if (!box || percentile[person] < 0) return null;
  const value = level[person] && 10 ** (floor + (level[person] - 1) / steps);
  const rank = value ? `Higher than that of ${percentile[person]}% of researchers.` : `Zero, as for ${formatPercent(zeros)} of researchers.`;
  const hint = renderHint(rank, estimated && " This is an estimate, from a sample of the chains.");
  return renderSection(renderTerm(title.toLowerCase(), title), hint, plotBox(title.toLowerCase(), box, value));
}

function renderCentralityCard(person) {
  const sections = Object.entries(CENTRALITY_TITLES).map(([column, title]) => renderCentrality(person, column, title)).filter(Boolean);
  const description =
    "The diamond is this researcher. Of all who score above zero, the box holds the middle half and the whiskers nine in ten. The scale is logarithmic.";
  return sections.length > 0 && renderCard("Their place in the affinity network", description, sections);
}

/** Count `people` by `getCategory`, which is -1 if unknown, and show the category of `person` in bold. */
function renderCategoryBars(people, person, getCategory, describeCategory) {
  const counts = countValues(people.map(getCategory)).filter(([category]) => category >= 0);
  const listedCounts = counts.filter(([category], rank) => rank < MAX_CATEGORIES || category === getCategory(person));
  const otherCount = people.length - listedCounts.reduce((sum, [, count]) => sum + count, 0);
  const buildRow = (count, label, colour = getSummary().colours.neutral) =>
    ({ label, colour, value: count, text: `${formatInteger(count)} (${formatPercent(count / people.length)})` });
  const rows = listedCounts.map(([category, count]) => {
    const { label, colour } = describeCategory(category);
    return buildRow(count, category === getCategory(person) ? html("strong", {}, label) : label, colour);
  });
  return renderBars(otherCount ? [...rows, buildRow(otherCount, renderAside("other or none"))] : rows);
}

function renderCompositionCard(person, group) {
  const { unit, units } = getChunk("people");
  const unitMembers = unit[person] < 0 ? [] : unit.map((_, other) => other).filter((other) => unit[other] === unit[person]);
  const renderByUnit = (people) =>
    renderCategoryBars(people, person, getUnit, (category) => ({ label: renderUnitLink(category), colour: getUnitColour(category) }));
  const renderByGroup = (people, method) => {
    const groups = getGroups("all", method);
    const describeRow = (row) => ({ label: renderGroupLink(groups.getByRow(row)), colour: groups.getByRow(row).colour });
    return renderCategoryBars(people, person, (other) => groups.getByPerson(other)[0]?.row ?? -1, describeRow);
  };
  const sections = [
    group && units.length > 0 && renderSection(["Their affinity group, by ", renderTerm("unit")], renderByUnit(getMemberIds(group))),
    group && !units.length && renderSection(["Their affinity group, by co-authorship ", renderTerm("community")], renderByGroup(getMemberIds(group), MAIN_METHOD)),
    unitMembers.length > 0 &&
      renderSection([`Their unit of ${formatCount(unitMembers.length, "person")}, by `, renderTerm("affinity group")], renderByGroup(unitMembers, AFFINITY)),
  ].filter(Boolean);
  const description = ["Their own is in bold.", !units.length && " The input names no units."];
  return sections.length > 0 && renderCard("The make-up of their group and unit", description, sections);
}
