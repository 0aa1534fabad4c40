// Queries on a network's groups, links and matches. The affinity network is the method `affinity` of the period `all`.

import { RaggedArray, getChunk, getRecord, getRecords, getSummary, loadChunks, memoize } from "./chunks.js";
import { countPeople } from "./corpus.js";

export const MAIN_METHOD = "infomap";
export const AFFINITY = "affinity";

const SALIENT_FLAG = 1;
const OVERLAPPING_FLAG = 2;

/** The groups of one network. Lasting groups come first, and then rows are by decreasing size. */
class GroupTable {
  #cache = [];
  #rowsById = new Map();
  #getRowsByPerson = memoize(() => this.chunk.members.buildInvertedIndex("person", countPeople()));

  constructor(period, method) {
    const chunk = getChunk(`groups/${period}/${method}`);
    Object.assign(this, { period, method, chunk, length: chunk.columns.id.length });
    chunk.columns.id.forEach((id, row) => this.#rowsById.set(id, row));
  }

  /** A row always gives the same object, so groups can be compared by identity. */
  getByRow(row) {
    const { period, method } = this;
    return (this.#cache[row] ??= Object.assign(getRecord(this.chunk.columns, row), { period, method, row }));
  }

  getFirst(count = this.length) {
    return Array.from({ length: Math.min(count, this.length) }, (_, row) => this.getByRow(row));
  }

  /** Return undefined if the group does not exist or exceeded the size budget. */
  getById(id) {
    return this.#rowsById.has(id) ? this.getByRow(this.#rowsById.get(id)) : undefined;
  }

  getByLineage(lineage) {
    const row = lineage ? this.chunk.columns.lineage.indexOf(lineage) : -1;
    return row < 0 ? undefined : this.getByRow(row);
  }

  getByPerson(person) {
    return Array.from(this.#getRowsByPerson().getRow(person), (row) => this.getByRow(row));
  }
}

export const getGroups = memoize((period, method) => new GroupTable(period, method));

export const loadGroups = (periods, method) => loadChunks("people", ...periods.map((period) => `groups/${period}/${method}`));

const getGroupChunk = ({ period, method }) => getGroups(period, method).chunk;

export const getMemberIds = (group) => getGroupChunk(group).members.getRow(group.row, "person");

/** Return the members in layout order. The F-measure `ff` is 0 unless the member is salient. */
export function getMembers(group) {
  const { members } = getGroupChunk(group);
  const [ff, flags] = ["ff", "flags"].map((column) => members.getRow(group.row, column));
  return Array.from(getMemberIds(group), (person, index) => ({
    person,
    ff: ff[index],
    isSalient: Boolean(flags[index] & SALIENT_FLAG),
    isOverlapping: Boolean(flags[index] & OVERLAPPING_FLAG),
  }));
}

export function getSalientMembers(group) {
  return getMembers(group).filter(({ isSalient }) => isSalient).sort((a, b) => b.ff - a.ff || a.person - b.person);
}

export const getGroupPhrases = (group) => group.phrases.split("\n").filter(Boolean);

export const getGroupTopics = (group) => [...(getGroupChunk(group).topics?.getRow(group.row, "topic") ?? [])];

/** Return the backbone between groups as {source, target, weight}, with rows as endpoints. */
export const getGroupLinks = memoize((period, method) => getRecords(getGroups(period, method).chunk.links));

export const getLinkChunkName = (period, method) => `links/${method === AFFINITY ? AFFINITY : period}`;

/** Return the link indices by source person and by target person. */
const getIncidentLinks = memoize((chunkName) => {
  const { source, target } = getChunk(chunkName);
  const indices = source.map((_, index) => index);
  return [source, target].map((endpoints) => RaggedArray.fromPairs(endpoints, countPeople(), indices));
});

/** Return the neighbours of `person` as {person, weight}, by decreasing weight. */
export function getNeighbours(chunkName, person) {
  const { source, target, weight } = getChunk(chunkName);
  const neighbours = [];
  for (const incidentLinks of getIncidentLinks(chunkName)) {
    for (const index of incidentLinks.getRow(person)) {
      neighbours.push({ person: source[index] + target[index] - person, weight: weight[index] });
    }
  }
  return neighbours.sort((a, b) => b.weight - a.weight);
}

/** Return the links among `nodes`, each of which has a `person`, as {source, target, weight}. */
export function getInducedLinks(chunkName, nodes) {
  const { target, weight } = getChunk(chunkName);
  const [linksBySource] = getIncidentLinks(chunkName);
  const nodesByPerson = new Map(nodes.map((node) => [node.person, node]));
  const links = [];
  for (const [person, source] of nodesByPerson) {
    for (const index of linksBySource.getRow(person)) {
      const targetNode = nodesByPerson.get(target[index]);
      if (targetNode) links.push({ source, target: targetNode, weight: weight[index] });
    }
  }
  return links;
}

/** Return the matches whose `side` ("source" or "target") is `group`, largest first. Needs the `evolution` chunk. */
export function getMatches(group, side) {
  const { periods } = getSummary();
  const pair = periods.indexOf(group.period) - (side === "target" ? 1 : 0);
  const { columns, kernel } = getChunk(`evolution/${group.method}`).matches[pair] ?? {};
  const matches = [];
  columns?.[side].forEach((id, row) => {
    if (id !== group.id) return;
    const match = getRecord(columns, row);
    const source = getGroups(periods[pair], group.method).getById(match.source);
    const target = getGroups(periods[pair + 1], group.method).getById(match.target);
    matches.push({ ...match, source, target, kernel: [...kernel.getRow(row, "person")] });
  });
  return matches.sort((a, b) => b.shared_authors - a.shared_authors);
}
