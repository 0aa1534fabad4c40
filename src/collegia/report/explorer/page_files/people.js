// The view #/people: search by name or keyword.

import { getChunk, getSummary, loadChunks, memoize } from "./chunks.js";
import {
  renderAside, renderCard, renderControls, renderEmptyState, renderHeading, renderHint, renderPagedList, renderSearchBox,
} from "./components.js";
import { countPeople, getAuthors, getPhrases, getUnit, getUnitName } from "./corpus.js";
import { html, setChildren } from "./dom.js";
import { renderPersonLink, renderUnitSelector } from "./entities.js";
import { formatCount, formatInteger, joinItems } from "./format.js";
import { parseIndex } from "./router.js";
import { buildSearchIndexAsync, findMatchingRows, hasWords } from "./search.js";

const MAX_LISTED_PHRASES = 4;
const PHRASE_WEIGHT = 3; // The score of a matching key phrase. A matching title scores 1.
const MIN_KEYWORD_LENGTH = 2;

const loadSearchIndex = memoize((chunkName, column) => loadChunks("people", chunkName).then(() => buildSearchIndexAsync(getChunk(chunkName)[column])));

const getPeopleByPhrase = memoize(() => getChunk("phrases").by_person.buildInvertedIndex("phrase", getChunk("phrases").texts.length));

export function loadSearchIndices() {
  return Promise.all([loadSearchIndex("people", "name"), loadSearchIndex("phrases", "texts"), loadSearchIndex("papers", "title")]);
}

export const searchByName = async (query) => findMatchingRows(await loadSearchIndex("people", "name"), query);

/** Return the people whose key phrases or titles match `query`, by decreasing score, and their counts of matching titles. */
async function searchByKeyword(query) {
  const [, phraseIndex, titleIndex] = await loadSearchIndices();
  const [titleCounts, scores] = [new Int32Array(countPeople()), new Int32Array(countPeople())];
  for (const phrase of findMatchingRows(phraseIndex, query)) for (const person of getPeopleByPhrase().getRow(phrase)) scores[person] = PHRASE_WEIGHT;
  for (const paper of findMatchingRows(titleIndex, query)) for (const person of getAuthors(paper)) titleCounts[person]++;
  const people = [];
  titleCounts.forEach((count, person) => (scores[person] += count) && people.push(person));
  return { people: people.sort((a, b) => scores[b] - scores[a]), titleCounts };
}

function renderPerson(person, titleCount) {
  const papers = formatCount(getChunk("people").papers[person], "paper");
  return [
    html("div", { class: "title" }, renderPersonLink(person)),
    renderAside(joinItems([titleCount ? `${formatInteger(titleCount)} of ${papers}` : papers, getUnitName(person)])),
    html("div", { class: "byline" }, getPhrases(person).slice(0, MAX_LISTED_PHRASES).join(", ")),
  ];
}

async function renderResults(query, unit) {
  const filterByUnit = (people) => (unit === undefined ? people : people.filter((person) => getUnit(person) === unit));
  const renderPeople = (people, titleSuffix, description, titleCounts) => {
    const list = renderPagedList(people, (person) => renderPerson(person, titleCounts?.[person]), 18, "tiles", 0);
    return people.length > 0 && renderCard(formatCount(people.length, "person") + titleSuffix, description, list);
  };
  if (!hasWords(query)) {
    const allPeople = filterByUnit(new Int32Array(countPeople()).map((_, person) => person));
    return renderPeople(allPeople, "", "Those with most papers first.") || renderEmptyState("No paper names an author.");
  }
  const nameMatches = filterByUnit(await searchByName(query));
  const { people, titleCounts } = query.trim().length >= MIN_KEYWORD_LENGTH ? await searchByKeyword(query) : { people: [] };
  const keywordMatches = filterByUnit(people);
  if (!nameMatches.length && !keywordMatches.length) return renderEmptyState(`No name, key phrase or title matches “${query.trim()}”.`);
  return [
    renderPeople(nameMatches, " by that name", null),
    renderPeople(keywordMatches, ` writing on “${query.trim()}”`, "By their key phrases, and how many of their titles hold the words.", titleCounts),
  ];
}

export async function renderPeopleView(parameters) {
  await loadChunks("people", "phrases");
  const unit = parseIndex(parameters.unit, getChunk("people").units.length);
  const [included, total] = getSummary().limits.people;
  const [results, unitFilter] = [html("div", { class: "stack", id: "results" }), html("div", {})];
  let latestSearch;
  const searchBox = renderSearchBox("A name, or a subject", parameters.q, (query) => {
    results.ariaBusy = "true";
    const search = (latestSearch = renderResults(query, unit).then((content) => {
      if (search !== latestSearch) return;
      setChildren(results, content).ariaBusy = "false";
      setChildren(unitFilter, renderUnitSelector(unit));
    }));
  });
  await latestSearch;
  searchBox.classList.add("main");
  return [
    renderHeading("The people", "Search by name or keyword. Accents and capitals do not matter, and the start of a word is enough."),
    renderControls(searchBox, unitFilter),
    included < total && renderHint(`To stay small, this file holds the ${formatInteger(included)} of ${formatInteger(total)} authors who have most papers.`),
    results,
  ];
}
