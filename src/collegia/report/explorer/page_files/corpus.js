// Queries on the chunks `people`, `papers` and `phrases`. A person or a paper is its row index.

import { getChunk, getSummary, memoize } from "./chunks.js";

export const countPeople = () => getChunk("people").papers.length;

export const getName = (person) => getChunk("people").name[person];

/** Units are numbered by decreasing size, and -1 is unknown. */
export const getUnit = (person) => getChunk("people").unit[person];

export const getUnitName = (person) => getChunk("people").units[getUnit(person)];

/** Only the largest units have a colour. */
export const getUnitColour = (unit) => getSummary().colours.units[unit];

export const getAuthors = (paper) => getChunk("papers").authors.getRow(paper, "person");

const getPapersByPerson = memoize(() => getChunk("papers").authors.buildInvertedIndex("person", countPeople()));

function buildPeriodFilter(period) {
  if (period === "all") return () => true;
  const [firstYear, lastYear = firstYear] = period.split("-").map(Number);
  const { year } = getChunk("papers");
  return (paper) => firstYear <= year[paper] && year[paper] <= lastYear;
}

/** Return the papers of `person` in `period`, latest first. */
export const getPapers = (person, period = "all") => getPapersByPerson().getRow(person).filter(buildPeriodFilter(period));

/** Return the papers with two distinct authors, one from `sources` and one from `targets`. */
export function findJointPapers(sources, targets, period) {
  const targetSet = new Set(targets);
  const papers = new Set();
  for (const source of sources) {
    for (const paper of getPapers(source, period)) {
      if (getAuthors(paper).some((author) => author !== source && targetSet.has(author))) papers.add(paper);
    }
  }
  return [...papers].sort((a, b) => a - b);
}

/** Return [value, count] for each distinct value, by decreasing count. */
export function countValues(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
}

/** Return [co-author, number of joint papers] pairs. */
export function getCoauthors(person) {
  const bylines = Array.from(getPapers(person), (paper) => [...getAuthors(paper)]);
  return countValues(bylines.flat().filter((author) => author !== person));
}

export function getPhrases(person) {
  const { texts, by_person } = getChunk("phrases");
  return Array.from(by_person.getRow(person, "phrase"), (phrase) => texts[phrase]);
}
