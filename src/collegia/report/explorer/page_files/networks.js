// The view #/networks: the map of a co-authorship or affinity network, with its controls and side panel.

import { getChunk, getSummary, loadChunks } from "./chunks.js";
import {
  renderButton, renderControls, renderEmptyState, renderHeading, renderHint, renderLegend, renderSelector, renderSwatch,
} from "./components.js";
import { html } from "./dom.js";
import { describeUncomputed, renderUnitSelector } from "./entities.js";
import { formatCount, formatInteger, formatPeriod, formatPeriodPhrase } from "./format.js";
import { describeMethod, formatMethod, renderTerm } from "./glossary.js";
import { AFFINITY, MAIN_METHOD, getLinkChunkName, loadGroups } from "./groups.js";
import { renderMap } from "./map.js";
import { renderPanel } from "./panels.js";
import { buildUrl, deriveUrl, parseOption } from "./router.js";
import { Scene } from "./scene.js";

export async function renderNetworksView(parameters) {
  const { periods, methods, latest } = getSummary();
  const method = parseOption(parameters.method, [...methods, AFFINITY]);
  const period = method === AFFINITY ? "all" : parseOption(parameters.period, [...periods, "all"], latest);
  const hasSelection = ["group", "lineage", "person"].some((name) => name in parameters);
  const needsHistory = period !== "all" && hasSelection;
  await Promise.all([
    loadGroups(needsHistory ? periods : [period], method),
    loadChunks(getLinkChunkName(period, method), "topics", ...(hasSelection ? ["papers"] : [])),
    needsHistory && loadChunks(`evolution/${method}`),
  ]);
  const scene = new Scene(period, method, parameters);
  const header = [renderNetworkHeading(scene), renderNetworkControls(scene, parameters)];
  if (!scene.groups.length) return [header, renderEmptyState(describeEmptyNetwork(scene))];
  const chart = html("div", { class: "card chart" }, renderMapControls(scene), renderMap(scene), renderMapLegend(scene), renderMapNotes(scene));
  return [header, html("div", { class: "network" }, chart, renderPanel(scene, parameters))];
}

function renderNetworkHeading({ period, method }) {
  if (method !== AFFINITY) {
    return renderHeading(`Who wrote with whom ${formatPeriodPhrase(period)}`, "Each circle is a ", renderTerm("community"), ". ", describeMethod(method));
  }
  return renderHeading(
    "Who writes about the same things",
    ["Researchers are linked by their ", renderTerm("affinity"), ", whether or not they have met. Each circle is an ", renderTerm("affinity group"), "."],
  );
}

function renderNetworkControls({ period, method, unit, person, group }, { all, lesser }) {
  const { periods, methods } = getSummary();
  const buildNetworkUrl = (overrides) => buildUrl("networks", { period, method, unit, person, all, lesser, ...overrides });
  const networkOptions = [
    { value: false, text: "Co-authorship", href: buildNetworkUrl({ method: MAIN_METHOD, period: null }) },
    { value: true, text: "Affinity", href: buildNetworkUrl({ method: AFFINITY, period: null }) },
  ];
  const lineage = group?.lineage || null;
  const periodOptions = [...periods, "all"].map((value) => ({ value, text: formatPeriod(value), href: buildNetworkUrl({ period: value, lineage }) }));
  const methodOptions = methods.map((value) => ({ value, text: formatMethod(value), href: buildNetworkUrl({ method: value }) }));
  return renderControls(
    renderSelector("Network", networkOptions, method === AFFINITY),
    method !== AFFINITY && [renderSelector("Period", periodOptions, period), renderSelector("Method", methodOptions, method, { asMenu: true })],
    renderUnitSelector(unit),
  );
}

function renderMapControls(scene) {
  const { core } = scene.groups.chunk;
  const peripheryCount = scene.groups.length - core;
  const buildResetUrl = (all) => scene.buildSelectionUrl({ all, open: null, folded: null });
  return renderControls(
    renderButton(buildResetUrl("unfolded"), "Unfold all", "unfold-all"),
    renderButton(buildResetUrl("folded"), "Fold all", "fold-all"),
    peripheryCount > 0 &&
      (scene.showsPeriphery
        ? renderButton(scene.buildSelectionUrl({ lesser: null }), `Show only the ${formatInteger(core)} main groups`, "periphery")
        : renderButton(deriveUrl({ lesser: "shown" }), `Add the ${formatCount(peripheryCount, "lesser group")}`, "periphery")),
    renderHint("Click a circle, a dot or a line. Drag to move, scroll to zoom."),
  );
}

function renderMapLegend({ method, period }) {
  const { colours, networks } = getSummary();
  const [colour] = colours.groups;
  const { units } = getChunk("people");
  const hasOverlap = networks[period].methods[method]?.overlapping_authors > 0;
  return [
    renderLegend([
      [renderSwatch(colour, "large"), "a group: area shows members"],
      [renderSwatch(colour), "a person: size shows papers"],
      hasOverlap && [renderSwatch(colour, "diamond"), [renderTerm("overlapping author"), ", drawn in each group"]],
      [renderSwatch("var(--muted)", "line"), ["width shows ", renderTerm(method === AFFINITY ? "affinity" : "strength")]],
      method !== AFFINITY && [renderSwatch(colours.neutral), [renderTerm("one-paper team"), " or ", renderTerm("giant")]],
    ]),
    units.length > 0 &&
      renderLegend([
        ["Borders show the largest ", renderTerm("unit", "units"), ":"],
        ...colours.units.slice(0, units.length).map((unitColour, unit) => [renderSwatch(unitColour, "ring"), units[unit]]),
      ]),
  ];
}

function renderMapNotes({ period, method, groups, linkChunkName }) {
  const { networks, layout, limits } = getSummary();
  const { total, grouped } = groups.chunk;
  const links = getChunk(linkChunkName);
  const ungroupedCount = networks[period].authors - grouped;
  return renderHint(
    period !== "all" && ["A ", renderTerm("lineage"), " keeps its colour, and roughly its place, in every period. "],
    "Between folded groups only the strongest links are drawn. ",
    groups.getByRow(0).size > layout.optimized_members &&
      `Within a large group, links are drawn among its ${layout.optimized_members} leading members; click anyone to see theirs. `,
    links.weight.length < links.total && `Of the ${formatInteger(links.total)} links, this file holds each person's ${limits.links_per_person} strongest. `,
    groups.length < total && `It holds ${formatInteger(groups.length)} of the ${formatInteger(total)} groups. `,
    limits.people[0] < limits.people[1] && "People with few papers are left out, for size. ",
    ungroupedCount > 0 && `Not drawn: ${formatCount(ungroupedCount, "author")} in no ${method === AFFINITY ? "affinity group" : "community"}.`,
  );
}

function describeEmptyNetwork({ period, method }) {
  const { papers, links } = getSummary().networks[period];
  if (method === AFFINITY) return "The papers have too little text in common to link any researchers.";
  if (!papers) return `There are no papers ${formatPeriodPhrase(period)}.`;
  if (!links) return `No two authors wrote a paper together ${formatPeriodPhrase(period)}.`;
  return describeUncomputed([period], method) || `This method finds no community ${formatPeriodPhrase(period)}. Try another.`;
}
