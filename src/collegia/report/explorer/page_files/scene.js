// The state of the network map for one URL: the displayed groups, which are expanded, and the selection.

import { getChunk, getSummary, memoize } from "./chunks.js";
import { countPeople, countValues, getUnit } from "./corpus.js";
import { getGroupLinks, getGroups, getInducedLinks, getLinkChunkName, getMemberIds, getMembers, getNeighbours } from "./groups.js";
import { deriveUrl, parseIndex, parseIndices, parseOption } from "./router.js";

const MAX_MEMBERS_EXPANDED_BY_DEFAULT = 800;
const MAX_NODES_WITH_EXTERNAL_LINKS = 2500;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const [MIN_NODE_RADIUS, MAX_NODE_RADIUS] = [0.26, 0.75];

/** Like `memoize`, for a function of one group. */
function memoizeByGroup(compute) {
  const cache = new Map();
  return (group) => {
    if (!cache.has(group)) cache.set(group, compute(group));
    return cache.get(group);
  };
}

const getMaxPapers = memoize((chunkName) => getChunk(chunkName).papers.reduce((max, papers) => Math.max(max, papers), 4));

/** Return the members as nodes on Vogel's spiral, in layout order. */
export const getNodes = memoizeByGroup((group) => {
  const chunkName = getLinkChunkName(group.period, group.method);
  const [{ papers }, { spacing }, maxPapers] = [getChunk(chunkName), getSummary().layout, getMaxPapers(chunkName)];
  return getMembers(group).map(({ person, isOverlapping }, index) => {
    const distance = group.size > 1 ? spacing * Math.sqrt(index + 0.5) : 0;
    const radius = MIN_NODE_RADIUS + (MAX_NODE_RADIUS - MIN_NODE_RADIUS) * Math.sqrt((papers[person] - 1) / maxPapers);
    const [x, y] = [group.x + distance * Math.cos(index * GOLDEN_ANGLE), group.y + distance * Math.sin(index * GOLDEN_ANGLE)];
    return { person, isOverlapping, group, x, y, radius, papers: papers[person] };
  });
});

/** Links are drawn only among the nodes whose order the layout optimized. */
const getOptimizedNodes = (group) => getNodes(group).slice(0, getSummary().layout.optimized_members);

export const getInternalLinks = memoizeByGroup((group) => getInducedLinks(getLinkChunkName(group.period, group.method), getOptimizedNodes(group)));

/** Return [unit, member count] pairs by decreasing count. */
export const countUnits = memoizeByGroup((group) => countValues(getMemberIds(group).map(getUnit)));

export class Scene {
  constructor(period, method, parameters) {
    const groups = getGroups(period, method);
    Object.assign(this, { period, method, groups, linkChunkName: getLinkChunkName(period, method) });
    this.unit = parseIndex(parameters.unit, getChunk("people").units.length);
    this.person = parseIndex(parameters.person, countPeople());
    this.otherPerson = this.person === undefined ? undefined : parseIndex(parameters.with, countPeople());
    this.group = groups.getById(parseIndex(parameters.group)) ?? groups.getByLineage(parseIndex(parameters.lineage));
    this.otherGroup = this.group && groups.getById(parseIndex(parameters.with));
    this.personGroups = this.person === undefined ? [] : groups.getByPerson(this.person);
    this.selectedGroups = [this.group, this.otherGroup, ...this.personGroups].filter(Boolean);
    this.expandedIds = new Set(parseIndices(parameters.open));
    this.collapsedIds = new Set(parseIndices(parameters.folded));
    if (parameters.lineage && this.group) this.expandedIds.add(this.group.id);
    const isSmall = groups.chunk.members.offsets.at(-1) <= MAX_MEMBERS_EXPANDED_BY_DEFAULT;
    this.expandsByDefault = parseOption(parameters.all, ["unfolded", "folded"], isSmall ? "unfolded" : "folded") === "unfolded";
    this.showsPeriphery = parameters.lesser === "shown" || this.selectedGroups.some(({ row }) => row >= groups.chunk.core);
    this.displayedGroups = groups.getFirst(this.showsPeriphery ? groups.length : groups.chunk.core);
    this.groupLinks = getGroupLinks(period, method)
      .filter(({ source, target }) => Math.max(source, target) < this.displayedGroups.length)
      .map(({ source, target, weight }) => ({ source: groups.getByRow(source), target: groups.getByRow(target), weight }));
    this.externalLinks = this.#findExternalLinks();
    this.egoNodes = this.personGroups.map((group) => findNode(group, this.person));
    this.egoLinks = this.egoNodes.length ? this.#findEgoLinks() : [];
  }

  isExpanded = (group) =>
    this.personGroups.includes(group) || this.expandedIds.has(group.id) || (this.expandsByDefault && !this.collapsedIds.has(group.id));

  isInUnit = (person) => this.unit === undefined || getUnit(person) === this.unit;

  countMembersInUnit = (group) =>
    this.unit === undefined ? group.size : (countUnits(group).find(([unit]) => unit === this.unit)?.[1] ?? 0);

  /** Return the links between members of different expanded groups, or null if there are too many nodes. */
  #findExternalLinks() {
    const expandedGroups = this.displayedGroups.filter(this.isExpanded);
    if (expandedGroups.reduce((sum, { size }) => sum + size, 0) > MAX_NODES_WITH_EXTERNAL_LINKS) return null;
    const hasCommonGroup = (a, b) => this.groups.getByPerson(a.person).some((group) => this.groups.getByPerson(b.person).includes(group));
    const links = getInducedLinks(this.linkChunkName, expandedGroups.flatMap(getOptimizedNodes));
    return links.filter(({ source, target }) => source.group !== target.group && !hasCommonGroup(source, target));
  }

  /** Return the selected person's links. Each lies within a common group if there is one. */
  #findEgoLinks() {
    return getNeighbours(this.linkChunkName, this.person).flatMap(({ person, weight }) => {
      const groups = this.groups.getByPerson(person).filter(({ row }) => row < this.displayedGroups.length);
      const source = this.egoNodes.find(({ group }) => groups.includes(group));
      return groups.length ? [{ source: source ?? this.egoNodes[0], target: findNode(source?.group ?? groups[0], person), weight }] : [];
    });
  }

  /** Return the URL that replaces the selection with `selection` and keeps the expanded groups. */
  buildSelectionUrl(selection) {
    return deriveUrl({ group: null, lineage: null, person: null, with: null, open: [...this.expandedIds].join(), ...selection });
  }

  /** Return the URL that selects `group`, and expands or collapses it according to `expand`. */
  buildToggleUrl(group, expand) {
    const updateIds = (ids, include) => [...[...ids].filter((id) => id !== group.id), ...(include ? [group.id] : [])].join();
    const open = updateIds(this.expandedIds, expand && !this.expandsByDefault);
    const folded = updateIds(this.collapsedIds, !expand && this.expandsByDefault);
    return this.buildSelectionUrl({ group: group.id, open, folded });
  }
}

function findNode(group, person) {
  return getNodes(group)[getMemberIds(group).indexOf(person)];
}
