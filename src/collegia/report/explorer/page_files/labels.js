// Greedy placement of non-overlapping map labels, in order of priority.

import { getName } from "./corpus.js";
import { html } from "./dom.js";
import { splitGroupName, truncateText } from "./format.js";
import { getThemeValue } from "./plots.js";

const LINE_HEIGHT = 13;
const MIN_PERSON_LABEL_SCALE = 11; // Pixels per layout unit.
const MAX_GROUP_CANDIDATES = 150;
const MAX_PERSON_CANDIDATES = 400;
const FONTS = { group: "600 12px", secondary: "400 11px", person: "600 11px", selected: "700 12px" };

const measuringContext = document.createElement("canvas").getContext("2d");

function measureWidth({ text, kind }) {
  measuringContext.font = `${FONTS[kind]} ${getThemeValue("sans")}`;
  return measuringContext.measureText(text).width;
}

/** Split a `phrase` longer than `maxLength` at the space nearest to its middle. */
function wrapPhrase(phrase, maxLength) {
  const spaces = [...phrase.matchAll(/ /g)].map(({ index }) => index);
  const [split] = spaces.sort((a, b) => Math.abs(2 * a - phrase.length) - Math.abs(2 * b - phrase.length));
  return phrase.length > maxLength && split ? [phrase.slice(0, split), phrase.slice(split + 1)] : [phrase];
}

/** Return the candidate labels of a group, longest first. A label is an array of lines. */
function buildGroupLabels({ group, radius, isExpanded }) {
  const [subject, authors] = splitGroupName(group.name);
  const phrases = group.giant ? [subject] : subject.split(", ");
  const buildLines = (texts, kind = "group") => texts.map((text) => ({ text: truncateText(text, 30), kind }));
  const authorLines = authors ? buildLines([authors], "secondary") : [];
  return [
    radius > 50 && [...buildLines(phrases.slice(0, 2)), ...authorLines],
    !isExpanded && radius > 36 && [...buildLines(wrapPhrase(phrases[0], 20)), ...authorLines],
    buildLines(wrapPhrase(phrases[0], 14)),
  ].filter(Boolean);
}

const getBoundingBox = ({ x, y, radius }) => ({ left: x - radius, right: x + radius, top: y - radius, bottom: y + radius });

const isOverlapping = (a, b, margin) =>
  a.left < b.right + margin && b.left < a.right + margin && a.top < b.bottom + margin && b.top < a.bottom + margin;

class LabelLayout {
  boxes = [];
  #labelledNodes = new Set();

  constructor(camera, markers, obstacles) {
    Object.assign(this, { camera, occupiedBoxes: [...obstacles] });
    this.markerBoxes = markers.length <= MAX_PERSON_CANDIDATES ? markers.map(getBoundingBox) : [];
  }

  addPersonLabel({ node, x, y, radius }, kind) {
    if (this.#labelledNodes.has(node)) return;
    this.#labelledNodes.add(node);
    const getCentres = (width, height) => {
      const [dx, dy] = [radius + width / 2 + 2, radius + height / 2 + 1];
      return [[x, y + dy], [x, y - dy], [x + dx, y], [x - dx, y]];
    };
    const fullName = getName(node.person).split(", ", 2).map((part, line) => ({ text: truncateText(part, 20), kind: line ? "secondary" : kind }));
    const familyName = fullName.slice(0, 1);
    const candidates = [[fullName, this.markerBoxes], [familyName, this.markerBoxes], [kind === "selected" ? fullName : familyName, []]];
    candidates.some(([lines, markerBoxes]) => this.#tryLabel(lines, getCentres, 2, markerBoxes));
  }

  addGroupLabel(disc, margin) {
    const { x, y, radius, isExpanded } = disc;
    // At scales without person labels, the label may overlap its own disc by 7 pixels.
    const getOffset = (height) => radius + height / 2 - (this.camera.scale < MIN_PERSON_LABEL_SCALE ? 7 : -3);
    const innerCentres = [[x, y], [x, y - radius / 2], [x, y + radius / 2], [x + radius / 2, y], [x - radius / 2, y]];
    const getCentres = (_, height) => (isExpanded ? [[x, y - getOffset(height)], [x, y + getOffset(height)]] : innerCentres);
    buildGroupLabels(disc).some((lines) => this.#tryLabel(lines, getCentres, margin));
  }

  /** Add `lines` at the first of `getCentres(width, height)` that clears other labels by `margin` and avoids `markerBoxes`. */
  #tryLabel(lines, getCentres, margin, markerBoxes = []) {
    const [width, height] = [Math.max(...lines.map(measureWidth)) + 2, lines.length * LINE_HEIGHT];
    for (const [x, y] of getCentres(width, height)) {
      const box = { left: x - width / 2, right: x + width / 2, top: y - height / 2, bottom: y + height / 2, lines };
      if (box.left < 2 || box.top < 2 || box.right > this.camera.width - 2 || box.bottom > this.camera.height - 2) continue;
      if (this.occupiedBoxes.some((other) => isOverlapping(box, other, margin))) continue;
      if (markerBoxes.some((other) => isOverlapping(box, other, -3))) continue;
      this.occupiedBoxes.push(box);
      this.boxes.push(box);
      return true;
    }
    return false;
  }
}

/** Return the label elements for what a `SceneRenderer` has drawn. No label overlaps the `obstacles` boxes. */
export function renderLabels({ camera, scene, discs, markers }, obstacles) {
  const layout = new LabelLayout(camera, markers, obstacles);
  const isSelected = ({ group }) => scene.selectedGroups.includes(group);
  markers.filter(({ node }) => [scene.person, scene.otherPerson].includes(node.person)).forEach((marker) => layout.addPersonLabel(marker, "selected"));
  discs.filter(isSelected).forEach((disc) => layout.addGroupLabel(disc, 2));
  const markersByNode = new Map(markers.map((marker) => [marker.node, marker]));
  for (const { target } of scene.egoLinks) if (markersByNode.has(target)) layout.addPersonLabel(markersByNode.get(target), "person");
  // A wider margin keeps a dense map visible between its labels.
  const margin = discs.length > 100 ? 8 : 3;
  const otherDiscs = discs.filter((disc) => !isSelected(disc)).sort((a, b) => b.group.lasting - a.group.lasting || b.memberCount - a.memberCount);
  otherDiscs.slice(0, MAX_GROUP_CANDIDATES).forEach((disc) => layout.addGroupLabel(disc, margin));
  const zoom = camera.scale / MIN_PERSON_LABEL_SCALE;
  if (zoom >= 1 && !scene.personGroups.length) {
    const isInSelectedGroup = ({ node }) => node.group === scene.group;
    const ranked = markers.toSorted((a, b) => isInSelectedGroup(b) - isInSelectedGroup(a) || b.node.papers - a.node.papers);
    const maxLabels = zoom < 2 ? markers.length * (zoom - 1) ** 2 : Infinity;
    ranked.slice(0, Math.min(maxLabels, MAX_PERSON_CANDIDATES)).forEach((marker) => layout.addPersonLabel(marker, "person"));
  }
  const renderLine = ({ text, kind }) => html("div", { class: kind, style: `font: ${FONTS[kind]}/${LINE_HEIGHT}px var(--sans)` }, text);
  return layout.boxes.map(({ left, right, top, lines }) =>
    html("div", { class: "label", style: `left: ${left}px; top: ${top}px; width: ${right - left}px` }, lines.map(renderLine)),
  );
}
