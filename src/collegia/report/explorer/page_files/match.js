// The view #/match: two matched communities, their kernel and their joint network.

import { getChunk, getSummary, loadChunks } from "./chunks.js";
import {
  renderAside, renderBackLink, renderCard, renderColumns, renderEmptyState, renderHeading, renderHint, renderLegend, renderLink,
  renderMetrics, renderPagedList, renderResponsive, renderSection, renderSwatch,
} from "./components.js";
import { getName } from "./corpus.js";
import { svg } from "./dom.js";
import {
  buildLineageUrl, buildMatchUrl, formatSupport, renderFMeasureBars, renderGroupBadge, renderGroupLink, renderPersonLink,
  renderPhraseList,
} from "./entities.js";
import { findEvents, renderEvent } from "./events.js";
import { formatCount, formatInteger, formatPercent, formatPeriod, truncateText } from "./format.js";
import { formatMethod, renderTerm } from "./glossary.js";
import { getGroupPhrases, getGroups, getInducedLinks, getLinkChunkName, getMatches, getMemberIds, getSalientMembers, loadGroups } from "./groups.js";
import { buildUrl, parseIndex, parseOption } from "./router.js";

const SIDES = ["source", "target"];
const MAX_LISTED_SALIENT = 15;
// The joint network has one column per role: salient in the source only, in both, in the target only.
const COLUMN_OFFSETS = { source: -1, kernel: 0, target: 1 };
const MAX_NODES_PER_COLUMN = 12;
const BARYCENTRE_ITERATIONS = 8;
const ROW_HEIGHT = 42;
const LABEL_WIDTH = 185;
const MIN_NETWORK_WIDTH = 620;

export async function renderMatchView(parameters) {
  const { periods, methods } = getSummary();
  const method = parseOption(parameters.method, methods);
  const pair = periods.slice(0, -1).indexOf(parameters.period);
  if (pair < 0) return renderNotFound();
  const linkChunkNames = periods.slice(pair, pair + 2).map((period) => getLinkChunkName(period, method));
  await Promise.all([loadGroups(periods, method), loadChunks(`evolution/${method}`, ...linkChunkNames)]);
  const source = getGroups(periods[pair], method).getById(parseIndex(parameters.source));
  const match = source && getMatches(source, "source").find(({ target }) => target.id === parseIndex(parameters.target));
  if (!match) return renderNotFound();
  const { target } = match;
  const events = findEvents(source, "sources").filter(({ targets }) => targets.includes(target));
  const salient = { source: getSalientMembers(source), target: getSalientMembers(target) };
  const maxFMeasure = Math.max(...Object.values(salient).map(([first]) => first?.ff ?? 0));
  const networkDescription = ["The ", renderTerm("salient"), " authors of both communities, and who wrote with whom."];
  return [
    renderBackLink(buildLineageUrl(method, source.lineage) || buildUrl("evolution", { method }), "Evolution"),
    renderHeading(
      `A match from ${formatPeriod(source.period)} to ${formatPeriod(target.period)}`,
      [`${formatCount(match.shared_authors, "person")} from `, renderGroupLink(source), " went on in ", renderGroupLink(target), ". "],
      `They were ${formatPercent(match.share_of_source)} of the earlier community, and are ${formatPercent(match.share_of_target)} of the later one. `,
      renderAside(`Method: ${formatMethod(method)}.`),
    ),
    renderMetrics([
      [formatInteger(match.shared_authors), "people in both"],
      [formatInteger(match.kernel_size), ["in the ", renderTerm("kernel")]],
      [match.p_target_given_source.toFixed(2), "P(target | source): the kernel's share of the later community's salient authors, by F-measure"],
      [match.p_source_given_target.toFixed(2), "P(source | target): the same for the earlier community"],
      [match.support < 0 ? "not measured" : formatSupport(match.support), renderTerm("support")],
    ]),
    events.length > 0 && renderCard("The events that it is part of", null, events.map((event) => renderEvent(event, { linksToMatch: false }))),
    renderCard("Their joint network", networkDescription, renderJointNetwork(match, salient)),
    renderColumns("two", SIDES.map((side) => renderCommunityCard(match, side, salient[side], maxFMeasure))),
    renderSharedAuthorsCard(match),
  ];
}

function renderNotFound() {
  const link = renderLink(buildUrl("evolution"), "See those that it has.");
  return [renderHeading("No such match"), renderEmptyState("This report holds no such match. ", link)];
}

function renderCommunityCard(match, side, salient, maxFMeasure) {
  const group = match[side];
  const getColour = (person) => getSummary().colours.match[match.kernel.includes(person) ? "kernel" : side];
  const oppositeSide = side === "source" ? "target" : "source";
  const otherMatches = getMatches(group, side).filter((other) => other[oppositeSide] !== match[oppositeSide]);
  const renderMatch = (other) =>
    [renderGroupLink(other[oppositeSide], buildMatchUrl(other.source, other.target)), " ", renderAside(formatCount(other.shared_authors, "person"))];
  return renderCard(
    `${side === "source" ? "Source" : "Target"}: ${formatPeriod(group.period)}`,
    [renderGroupLink(group), ` has ${formatCount(group.size, "member")} and ${formatCount(group.papers, "paper")}. `, renderGroupBadge(group)],
    renderPhraseList(getGroupPhrases(group)),
    renderSection(
      [renderTerm("salient", "Salient authors"), " and their ", renderTerm("F-measure", "F-measures")],
      salient.length ? renderFMeasureBars(salient.slice(0, MAX_LISTED_SALIENT), getColour, maxFMeasure) : renderHint("No member stands out."),
      salient.length > MAX_LISTED_SALIENT && renderHint(`The first ${MAX_LISTED_SALIENT} of ${formatInteger(salient.length)}.`),
    ),
    otherMatches.length > 0 && renderSection(side === "source" ? "Others went on in" : "Others came from", renderPagedList(otherMatches, renderMatch, 4)),
  );
}

function renderSharedAuthorsCard({ source, target, kernel, kernel_size }) {
  const [targetMembers, kernelMembers] = [new Set(getMemberIds(target)), new Set(kernel)];
  const others = getMemberIds(source).filter((person) => targetMembers.has(person) && !kernelMembers.has(person)).sort();
  const renderNames = (people) => renderPagedList(people, renderPersonLink, 40, "names");
  const kernelContent = kernel_size ? renderNames(kernel) : renderHint("Nobody is salient in both, which is why both probabilities are 0.");
  return renderCard(
    "The people in both",
    null,
    renderSection(renderTerm("kernel", "The kernel"), kernelContent),
    others.length > 0 && renderSection("The others", renderNames(others)),
  );
}

function groupByRole(match, salient) {
  const kernel = new Set(match.kernel);
  const [source, target] = SIDES.map((side) => salient[side].map(({ person }) => person));
  const excludeKernel = (people) => people.filter((person) => !kernel.has(person));
  const shared = new Set([...source, ...target].filter((person) => kernel.has(person)));
  return { source: excludeKernel(source), kernel: [...shared], target: excludeKernel(target) };
}

/** Set each node's `row` with the barycentre heuristic, to reduce link crossings. */
function orderByBarycentre(columns, links) {
  const assignRows = (column) => column.forEach((node, index) => (node.row = index - (column.length - 1) / 2));
  columns.forEach(assignRows);
  for (let iteration = 0; iteration < BARYCENTRE_ITERATIONS; iteration++) {
    for (const column of columns) {
      for (const node of column) {
        const incidentLinks = links.filter(({ source, target }) => source === node || target === node);
        const totalWeight = incidentLinks.reduce((sum, { weight }) => sum + weight, 0);
        const weightedRows = incidentLinks.reduce((sum, { source, target, weight }) => sum + weight * (source.row + target.row), 0);
        node.barycentre = totalWeight ? weightedRows / (2 * totalWeight) : node.row;
      }
      assignRows(column.sort((a, b) => a.barycentre - b.barycentre));
    }
  }
}

function renderNetworkSvg(nodes, links, width, height) {
  const colours = getSummary().colours.match;
  const columnSpacing = Math.min(330, width / 2 - LABEL_WIDTH);
  // The outer columns curve towards the kernel.
  const getX = ({ role, row }) => COLUMN_OFFSETS[role] * columnSpacing * (1 - 0.006 * row * row);
  // Kernel rows are taller, because their labels lie between the nodes.
  const kernelRowHeight = Math.min(2 * ROW_HEIGHT, (height - 30) / nodes.filter(({ role }) => role === "kernel").length);
  const getY = ({ role, row }) => row * (role === "kernel" ? kernelRowHeight : ROW_HEIGHT) + 6;
  const [maxWeight, maxPapers] = [Math.max(...links.map(({ weight }) => weight)), Math.max(...nodes.map(({ papers }) => papers))];
  const paths = links.map(({ source, target, side, weight }) => {
    const direction = source.role === "kernel" ? COLUMN_OFFSETS[side] : -COLUMN_OFFSETS[side];
    const curvature = source.role === target.role ? direction * (22 + 16 * Math.abs(source.row - target.row)) : 0;
    const controlPoint = [(getX(source) + getX(target)) / 2 + curvature, (getY(source) + getY(target)) / 2];
    const d = `M${getX(source)},${getY(source)} Q${controlPoint} ${getX(target)},${getY(target)}`;
    return svg("path", { d, stroke: colours[side], "stroke-width": 0.6 + (4 * weight) / maxWeight });
  });
  const highlightLinks = (node) =>
    links.forEach(({ source, target }, index) => paths[index].classList.toggle("faded", node !== null && source !== node && target !== node));
  const renderNode = (node) => {
    const radius = 4 + 7 * Math.sqrt(node.papers / maxPapers);
    const [x, y, offset] = [getX(node), getY(node), COLUMN_OFFSETS[node.role]];
    const label = { x: x + offset * (radius + 6), y: y + (offset ? 4 : -radius - 4), "text-anchor": ["end", "middle", "start"][offset + 1] };
    const [onfocus, onblur] = [() => highlightLinks(node), () => highlightLinks(null)];
    return svg(
      "a",
      { href: buildUrl("person", { id: node.person }), class: node.role, onfocus, onblur, onpointerenter: onfocus, onpointerleave: onblur },
      svg("circle", { cx: x, cy: y, r: radius, fill: colours[node.role] }),
      svg("text", label, truncateText(getName(node.person), 26)),
    );
  };
  const viewBox = `${-width / 2} ${-height / 2} ${width} ${height}`;
  return svg("svg", { width, height, viewBox, role: "group", "aria-label": "Joint network" }, paths, nodes.map(renderNode));
}

function renderJointNetwork(match, salient) {
  const peopleByRole = groupByRole(match, salient);
  const getChunkName = (side) => getLinkChunkName(match[side].period, match[side].method);
  const isOnSide = (role, side) => role === side || role === "kernel";
  const countPapers = (person, role) => Math.max(...SIDES.map((side) => (isOnSide(role, side) ? getChunk(getChunkName(side)).papers[person] : 1)));
  const columns = Object.entries(peopleByRole).map(([role, people]) =>
    people.slice(0, MAX_NODES_PER_COLUMN).map((person) => ({ person, role, papers: countPapers(person, role) })),
  );
  const nodes = columns.flat();
  if (!nodes.length) return renderHint("Neither community has a salient author.");
  const links = SIDES.flatMap((side) =>
    getInducedLinks(getChunkName(side), nodes.filter(({ role }) => isOnSide(role, side))).map((link) => ({ ...link, side })),
  );
  orderByBarycentre(columns, links);
  const colours = getSummary().colours.match;
  const height = ROW_HEIGHT * Math.max(...columns.map(({ length }) => length)) + 30;
  const salientCount = Object.values(peopleByRole).flat().length;
  return [
    renderLegend([
      [renderSwatch(colours.source), `source: salient in ${formatPeriod(match.source.period)} only`],
      [renderSwatch(colours.kernel), [renderTerm("kernel"), ": in both"]],
      [renderSwatch(colours.target), `target: in ${formatPeriod(match.target.period)} only`],
    ]),
    renderResponsive("joint", height, (width) => renderNetworkSvg(nodes, links, Math.max(width, MIN_NETWORK_WIDTH), height)),
    renderHint(
      ["A dot's size shows papers. A link has the colour of its period, and its width shows ", renderTerm("strength"), "."],
      nodes.length < salientCount && ` These are ${nodes.length} of the ${formatInteger(salientCount)} salient authors: those with the highest F-measures.`,
    ),
  ];
}
