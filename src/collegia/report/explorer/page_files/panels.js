// The side panel of the map. It offers every click action of the map as a keyboard-accessible link.

import { getChunk, getSummary, memoize } from "./chunks.js";
import {
  renderAside, renderBackLink, renderButton, renderControls, renderHint, renderLink, renderPagedList, renderSearchBox,
  renderSection, renderSwatch,
} from "./components.js";
import { findJointPapers, getName, getPapers, getUnitName } from "./corpus.js";
import { html, setChildren } from "./dom.js";
import {
  buildLineageUrl, buildMatchUrl, describeUncomputed, isComputed, renderFMeasureBars, renderGroupBadge, renderGroupLink, renderGroupName,
  renderPaperList, renderPersonLink, renderPhraseList, renderSupportBadge, renderTopicLink,
} from "./entities.js";
import { findEvents, renderEvent } from "./events.js";
import {
  formatCount, formatDecimal, formatInteger, formatList, formatPercent, formatPeriod, formatPeriodPhrase, formatWeight, joinItems,
} from "./format.js";
import { renderTerm } from "./glossary.js";
import {
  AFFINITY, getGroupPhrases, getGroupTopics, getGroups, getMatches, getMemberIds, getMembers, getNeighbours, getSalientMembers,
} from "./groups.js";
import { searchByName } from "./people.js";
import { buildUrl } from "./router.js";
import { buildSearchIndex, findMatchingRows, hasWords } from "./search.js";

const MAX_LISTED_SALIENT = 6;

export function renderPanel(scene, parameters) {
  const hasSelection = scene.group || scene.person !== undefined;
  const renderContent = () => {
    if (scene.otherGroup) return renderGroupPairPanel(scene);
    if (scene.group) return renderGroupPanel(scene);
    if (scene.otherPerson !== undefined) return renderPersonPairPanel(scene);
    return hasSelection ? renderPersonPanel(scene) : renderIndexPanel(scene, parameters);
  };
  const panel = html("aside", { class: "card panel" }, hasSelection && renderBackLink(scene.buildSelectionUrl({}), "All groups"), renderContent());
  panel.querySelector("h2").tabIndex = -1;
  return panel;
}

const renderExpandLink = (scene, group) => renderGroupLink(group, scene.buildToggleUrl(group, true));

const renderSelectLink = (scene, person) => renderLink(scene.buildSelectionUrl({ person }), getName(person));

const getGroupSearchIndex = memoize((period, method) => {
  const { name, phrases } = getGroups(period, method).chunk.columns;
  return buildSearchIndex(name.map((text, row) => `${text} ${phrases[row]}`));
});

function renderIndexPanel(scene, parameters) {
  const { period, method, groups, unit, countMembersInUnit } = scene;
  const results = html("div", {});
  const renderGroup = (group) => [
    renderExpandLink(scene, group),
    renderAside(unit === undefined ? formatInteger(group.size) : `${formatInteger(countMembersInUnit(group))} of ${formatInteger(group.size)}`),
  ];
  const renderGroupList = (candidates) => {
    const listed = unit === undefined ? candidates : candidates.filter(countMembersInUnit).sort((a, b) => countMembersInUnit(b) - countMembersInUnit(a));
    return renderPagedList(listed, renderGroup, 30, "rows key-value");
  };
  let latestQuery;
  const updateResults = async (query) => {
    latestQuery = query;
    if (!hasWords(query)) return setChildren(results, renderGroupList(groups.getFirst()));
    const matchingGroups = findMatchingRows(getGroupSearchIndex(period, method), query).map((row) => groups.getByRow(row));
    const people = (await searchByName(query)).filter((person) => getChunk(scene.linkChunkName).papers[person] > 0);
    if (latestQuery !== query) return null;
    return setChildren(
      results,
      matchingGroups.length > 0 && renderSection("Groups", renderGroupList(matchingGroups)),
      people.length > 0 && renderSection("People", renderPagedList(people, (person) => renderSelectLink(scene, person), 10)),
      !matchingGroups.length && !people.length && renderHint("No group or person here has that name."),
    );
  };
  return [
    html("h2", {}, formatCount(groups.chunk.total, method === AFFINITY ? "affinity group" : "community")),
    renderSearchBox("Find a group or a person", parameters.q, updateResults),
    results,
  ];
}

function renderGroupPanel(scene) {
  const { group, period, method } = scene;
  const [phrases, topics, salient] = [getGroupPhrases(group), getGroupTopics(group), getSalientMembers(group)];
  const attributes = [
    formatCount(group.size, "member"),
    method !== AFFINITY && formatCount(group.papers, "paper"),
    group.stability >= 0 && [renderTerm("stability"), ` ${formatPercent(group.stability)}`],
    renderGroupBadge(group),
  ];
  const isExpanded = scene.isExpanded(group);
  const lineageUrl = group.lineage > 0 && getSummary().periods.length > 1 && buildLineageUrl(method, group.lineage);
  const papers = method === AFFINITY || group.giant ? [] : findJointPapers(getMemberIds(group), getMemberIds(group), period);
  return [
    html("h2", {}, renderGroupName(group)),
    renderHint(joinItems(attributes)),
    renderControls(
      renderButton(scene.buildToggleUrl(group, !isExpanded), isExpanded ? "Fold" : "Unfold", "fold"),
      lineageUrl && renderButton(lineageUrl, "See its evolution", "evolution"),
    ),
    phrases.length > 0 && renderSection(renderTerm("key phrases", "Key phrases"), renderPhraseList(phrases)),
    salient.length > 0 &&
      renderSection(
        [renderTerm("salient", "Salient authors"), " by ", renderTerm("F-measure")],
        renderFMeasureBars(salient.slice(0, MAX_LISTED_SALIENT), () => group.colour),
      ),
    topics.length > 0 && renderSection(renderTerm("topic", "Topics"), renderPagedList(topics, renderTopicLink, topics.length)),
    group.lineage > 0 && [renderLineage(group), renderGroupEvents(group), renderMatches("Came from", group, "target"), renderMatches("Went on in", group, "source")],
    renderNeighbourGroups(scene),
    renderMembers(scene),
    papers.length > 0 && renderSection("Papers that members wrote together", renderPaperList(papers, 4)),
  ];
}

function renderGroupEvents(group) {
  const events = ["targets", "sources"].flatMap((side) => findEvents(group, side)).sort((a, b) => b.significant - a.significant);
  return events.length > 0 && renderSection("Its events", renderPagedList(events, (event) => renderEvent(event, { linksToMatch: false }), 2, "plain", 0));
}

function renderLineage(group) {
  const { periods } = getSummary();
  const steps = periods.map((period) => getGroups(period, group.method).getByLineage(group.lineage)).filter(Boolean);
  const renderTurnover = ({ joined, left, drift }) =>
    [`: ${formatInteger(joined)} joined, ${formatInteger(left)} left`, drift >= 0 && [", ", renderTerm("drift"), ` ${formatPercent(drift)}`]];
  const renderStep = (step) => {
    const size = renderAside(formatCount(step.size, "member"), step !== steps[0] && renderTurnover(step));
    const name = step === group ? html("span", { class: "group" }, renderGroupName(step)) : renderGroupLink(step);
    const previousStep = steps[steps.indexOf(step) - 1] ?? step;
    const dormantPeriods = periods
      .slice(periods.indexOf(previousStep.period) + 1, periods.indexOf(step.period))
      .filter((period) => isComputed(period, group.method));
    return [
      html("div", {}, html("strong", {}, formatPeriod(step.period)), " ", size),
      name,
      dormantPeriods.length > 0 && renderHint("Resumed after being ", renderTerm("dormant"), " in ", formatList(dormantPeriods.map(formatPeriod)), "."),
    ];
  };
  return steps.length > 1 && renderSection(["Its ", renderTerm("lineage")], renderPagedList(steps, renderStep, 6));
}

/** List the matches whose `side` is `group`: its parents for "target", and its children for "source". */
function renderMatches(title, group, side) {
  const { periods } = getSummary();
  const adjacentPeriod = periods[periods.indexOf(group.period) + (side === "source" ? 1 : -1)];
  const uncomputedNotice = adjacentPeriod && describeUncomputed([adjacentPeriod], group.method);
  if (uncomputedNotice) return renderSection(title, renderHint(uncomputedNotice));
  const renderMatch = ({ source, target, shared_authors, support }) => [
    renderGroupLink(side === "source" ? target : source, buildMatchUrl(source, target)),
    html("div", {}, renderAside(formatCount(shared_authors, "person")), " ", renderSupportBadge(support)),
  ];
  const matches = getMatches(group, side);
  return matches.length > 0 && renderSection(title, renderPagedList(matches, renderMatch, 3));
}

function renderNeighbourGroups(scene) {
  const { group } = scene;
  const neighbours = scene.groupLinks
    .filter(({ source, target }) => source === group || target === group)
    .sort((a, b) => b.weight - a.weight)
    .map(({ source, target }) => (source === group ? target : source));
  const renderNeighbour = (neighbour) => renderGroupLink(neighbour, scene.buildSelectionUrl({ group: group.id, with: neighbour.id }));
  if (!neighbours.length) return null;
  return renderSection("Closest groups", renderHint("Choose one to see the papers between them."), renderPagedList(neighbours, renderNeighbour, 3));
}

function renderMembers(scene) {
  const { papers } = getChunk(scene.linkChunkName);
  const members = getMembers(scene.group).filter(({ person }) => scene.isInUnit(person));
  members.sort((a, b) => papers[b.person] - papers[a.person] || a.person - b.person);
  const renderMember = ({ person, isOverlapping }) => [
    html("span", {}, renderSelectLink(scene, person), isOverlapping && [" ", renderSwatch(scene.group.colour, "diamond")]),
    renderAside(formatCount(papers[person], "paper")),
  ];
  const list = members.length ? renderPagedList(members, renderMember, 6, "rows key-value") : renderHint("None.");
  return renderSection(scene.unit === undefined ? "Members" : "Members in the unit", list);
}

function renderPersonPanel(scene) {
  const { person, period, method, personGroups, linkChunkName } = scene;
  const neighbours = getNeighbours(linkChunkName, person);
  const renderNeighbour = (neighbour) => [
    renderLink(scene.buildSelectionUrl({ person, with: neighbour.person }), getName(neighbour.person)),
    renderAside(formatWeight(neighbour.weight)),
  ];
  return [
    html("h2", {}, getName(person)),
    renderHint(joinItems([`${formatCount(getChunk(linkChunkName).papers[person], "paper")} ${formatPeriodPhrase(period)}`, getUnitName(person)])),
    renderButton(buildUrl("person", { id: person }), "See the profile", "profile"),
    renderSection(
      personGroups.length > 1 ? [renderTerm("overlapping author", "Overlapping author"), ` in ${formatInteger(personGroups.length)} groups`] : "Group",
      personGroups.length
        ? renderPagedList(personGroups, (group) => renderExpandLink(scene, group), 5)
        : renderHint("None here, so they are not on the map."),
    ),
    neighbours.length > 0 &&
      renderSection(
        method === AFFINITY ? ["Closest by ", renderTerm("affinity")] : ["Co-authors by ", renderTerm("strength")],
        renderHint("Choose one to see the papers."),
        renderPagedList(neighbours, renderNeighbour, 12, "rows key-value"),
      ),
  ];
}

function renderJointPapers(papers, period) {
  return renderSection(`${formatCount(papers.length, "joint paper")} ${formatPeriodPhrase(period)}`, renderPaperList(papers));
}

function renderPersonPairPanel({ person, otherPerson, period, method, linkChunkName }) {
  const jointPapers = findJointPapers([person], [otherPerson], period);
  const title = html("h2", {}, renderPersonLink(person), " and ", renderPersonLink(otherPerson));
  if (method !== AFFINITY) return [title, renderJointPapers(jointPapers, period)];
  const weight = getNeighbours(linkChunkName, person).find((neighbour) => neighbour.person === otherPerson)?.weight;
  const renderOtherPapers = (author) =>
    renderSection(`By ${getName(author)}`, renderPaperList(getPapers(author).filter((paper) => !jointPapers.includes(paper)), 3));
  return [
    title,
    weight && renderHint("Their ", renderTerm("affinity"), ` is ${formatDecimal(weight)}. It comes from the wording of all their papers.`),
    renderJointPapers(jointPapers, period),
    [person, otherPerson].filter((author) => getPapers(author).length > jointPapers.length).map(renderOtherPapers),
  ];
}

function renderGroupPairPanel(scene) {
  const { group, otherGroup, period, method, linkChunkName } = scene;
  const targets = new Set(getMemberIds(otherGroup));
  const findPairs = (source) =>
    getNeighbours(linkChunkName, source).filter(({ person }) => targets.has(person)).map(({ person, weight }) => ({ source, target: person, weight }));
  const pairs = method === AFFINITY && [...getMemberIds(group)].flatMap(findPairs).sort((a, b) => b.weight - a.weight);
  const renderPair = ({ source, target, weight }) => [
    renderLink(scene.buildSelectionUrl({ person: source, with: target }), `${getName(source)} and ${getName(target)}`),
    renderAside(formatDecimal(weight)),
  ];
  return [
    html("h2", {}, "Between two groups"),
    renderPagedList([group, otherGroup], (endpoint) => renderExpandLink(scene, endpoint), 2),
    pairs && renderSection(["Closest pairs by ", renderTerm("affinity")], renderPagedList(pairs, renderPair, 6, "rows key-value")),
    renderJointPapers(findJointPapers(getMemberIds(group), targets, period), period),
  ];
}
