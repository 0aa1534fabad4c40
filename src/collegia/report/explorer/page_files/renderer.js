// Draws a scene on a canvas, and records the screen geometry for hit testing and label placement.

import { getUnit, getUnitColour } from "./corpus.js";
import { countUnits, getInternalLinks, getNodes } from "./scene.js";

const SELECTION_COLOUR = "#1d2733";
const LINK_COLOUR = "#5b6878";
const FADED_ALPHA = 0.14;
const LINK_HIT_PIXELS = 5;
const TAU = 2 * Math.PI;
// Levels of detail: the scale, in pixels per layout unit, from which each feature is drawn.
const MIN_SCALE = { circles: 2, internalLinks: 3, borders: 5, externalLinks: 11 };

/** Return the 95th percentile of the weights, by which line widths are normalized. */
function computeReferenceWeight(links) {
  const weights = links.map(({ weight }) => weight).sort((a, b) => a - b);
  return weights[Math.floor(0.95 * weights.length)] || 1;
}

export class SceneRenderer {
  discs = [];
  markers = [];
  segments = [];

  constructor(context, camera, scene) {
    Object.assign(this, { context, camera, scene });
  }

  render() {
    const { context, camera, scene } = this;
    const visibleGroups = scene.displayedGroups.filter((group) => camera.isVisible(group, group.radius));
    const expandedGroups = visibleGroups.filter(scene.isExpanded);
    this.#drawGroupLinks();
    visibleGroups.forEach((group) => this.#drawGroup(group));
    if (camera.scale >= MIN_SCALE.internalLinks) this.#drawPersonLinks(expandedGroups);
    for (const group of expandedGroups) getNodes(group).forEach((node) => camera.isVisible(node, 1) && this.#drawNode(node));
    this.#drawEgoNetwork();
    context.globalAlpha = 1;
  }

  #traceArc({ x, y }, radius, startAngle = 0, endAngle = TAU) {
    this.context.beginPath();
    this.context.arc(this.camera.toScreenX(x), this.camera.toScreenY(y), radius, startAngle, endAngle);
  }

  #strokePath(colour, width, alpha) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha }).stroke();
  }

  #fillPath(colour, alpha) {
    Object.assign(this.context, { fillStyle: colour, globalAlpha: alpha }).fill();
  }

  /** Draw `link` between the circumferences of its endpoints. */
  #drawLink(link, colour, width, alpha) {
    const { source, target } = link;
    const { toScreenX, toScreenY } = this.camera;
    const [dx, dy] = [target.x - source.x, target.y - source.y];
    const length = Math.hypot(dx, dy);
    const getPoint = (fraction) => [toScreenX(source.x + fraction * dx), toScreenY(source.y + fraction * dy)];
    const [start, end] = [getPoint(source.radius / length), getPoint(1 - target.radius / length)];
    this.context.beginPath();
    this.context.moveTo(...start);
    this.context.lineTo(...end);
    this.#strokePath(colour, width, alpha);
    if (alpha > FADED_ALPHA / 2) this.segments.push({ link, start, end });
  }

  #drawGroupLinks() {
    const { scene, camera } = this;
    const referenceWeight = computeReferenceWeight(scene.groupLinks);
    const showsExternalLinks = scene.externalLinks && camera.scale >= MIN_SCALE.externalLinks;
    for (const link of scene.groupLinks) {
      const endpoints = [link.source, link.target];
      const isSelected = endpoints.includes(scene.group) && (!scene.otherGroup || endpoints.includes(scene.otherGroup));
      if (showsExternalLinks && endpoints.every(scene.isExpanded) && !(isSelected && scene.otherGroup)) continue;
      if (!endpoints.some((group) => camera.isVisible(group, group.radius)) || !endpoints.every(scene.countMembersInUnit)) continue;
      const strength = Math.min(1.5, link.weight / referenceWeight);
      if (isSelected) this.#drawLink(link, SELECTION_COLOUR, 1.2 + 3 * strength, 0.7);
      else this.#drawLink(link, LINK_COLOUR, 0.6 + 3 * strength, 0.16 + 0.2 * strength);
    }
  }

  #drawGroup(group) {
    const { scene, camera } = this;
    const [radius, isExpanded, memberCount] = [group.radius * camera.scale, scene.isExpanded(group), scene.countMembersInUnit(group)];
    const isFiltered = scene.unit !== undefined;
    this.#traceArc(group, radius);
    this.#fillPath("#fff", 1);
    this.#fillPath(group.colour, isExpanded ? 0.11 : isFiltered || scene.personGroups.length ? FADED_ALPHA : 0.55);
    if (group === scene.group || group === scene.otherGroup) this.#strokePath(SELECTION_COLOUR, 2, 1);
    else this.#strokePath(group.colour, 1, isExpanded || !memberCount ? 0.4 : 0.9);
    if (!isExpanded && isFiltered && memberCount) {
      this.#traceArc(group, Math.max(2.5, radius * Math.sqrt(memberCount / group.size)));
      this.#fillPath(group.colour, 0.7);
    } else if (!isExpanded && !isFiltered && radius >= 3 * MIN_SCALE.borders) this.#drawUnitRing(group, radius);
    if (memberCount) this.discs.push({ group, isExpanded, memberCount, radius, x: camera.toScreenX(group.x), y: camera.toScreenY(group.y) });
  }

  /** Draw the border of a collapsed group as arcs proportional to its units' member counts. */
  #drawUnitRing(group, radius) {
    let angle = -TAU / 4;
    for (const [unit, memberCount] of countUnits(group).filter(([unit]) => getUnitColour(unit))) {
      this.#traceArc(group, radius + 2.5, angle, (angle += (TAU * memberCount) / group.size));
      this.#strokePath(getUnitColour(unit), 3, 1);
    }
  }

  #drawPersonLinks(expandedGroups) {
    const { scene, camera } = this;
    const isZoomedIn = camera.scale >= MIN_SCALE.externalLinks;
    const isVisible = ({ source, target }) => camera.isVisible(source, 1) || camera.isVisible(target, 1);
    const externalLinks = ((isZoomedIn && scene.externalLinks) || []).filter(isVisible);
    const internalLinks = expandedGroups.flatMap(getInternalLinks);
    const referenceWeight = computeReferenceWeight(internalLinks);
    const widthScale = Math.min(2.2, camera.scale / 8);
    for (const link of [...externalLinks, ...internalLinks]) {
      if (!scene.isInUnit(link.source.person) || !scene.isInUnit(link.target.person)) continue;
      const strength = Math.min(1.6, link.weight / referenceWeight);
      const isInternal = link.source.group === link.target.group;
      const alpha = (0.1 + (isInternal ? 0.3 : 0.15) * strength) * (scene.personGroups.length ? 0.4 : 1);
      this.#drawLink(link, isInternal && !isZoomedIn ? link.source.group.colour : LINK_COLOUR, 0.4 + widthScale * strength, alpha);
    }
  }

  #drawNode(node) {
    const { context, camera, scene } = this;
    const [x, y, radius] = [camera.toScreenX(node.x), camera.toScreenY(node.y), node.radius * camera.scale];
    const alpha = scene.isInUnit(node.person) ? 1 : FADED_ALPHA;
    if (camera.scale < MIN_SCALE.circles) {
      Object.assign(context, { fillStyle: node.group.colour, globalAlpha: alpha }).fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      return;
    }
    if (node.isOverlapping) {
      context.beginPath();
      for (const [dx, dy] of [[1, 0], [0, 1], [-1, 0], [0, -1]]) context.lineTo(x + 1.4 * radius * dx, y + 1.4 * radius * dy);
      context.closePath();
    } else this.#traceArc(node, radius);
    this.#fillPath(node.group.colour, alpha);
    const borderColour = getUnitColour(getUnit(node.person));
    if (camera.scale >= MIN_SCALE.borders && borderColour) {
      const width = Math.min(2.5, camera.scale / 8);
      this.#strokePath("#fff", 2 * width, alpha);
      this.#strokePath(borderColour, width, alpha);
    }
    if (alpha === 1) this.markers.push({ node, x, y, radius });
  }

  #drawEgoNetwork() {
    const { scene, camera } = this;
    const referenceWeight = computeReferenceWeight(scene.egoLinks);
    for (const link of scene.egoLinks) {
      const isSelected = scene.otherPerson === undefined || link.target.person === scene.otherPerson;
      this.#drawLink(link, SELECTION_COLOUR, 0.8 + 2.5 * Math.min(1.5, link.weight / referenceWeight), isSelected ? 0.6 : 0.15);
    }
    for (const { target } of scene.egoLinks) this.#drawNode(target);
    for (const node of scene.egoNodes) {
      this.#traceArc(node, node.radius * camera.scale * (node.isOverlapping ? 1.4 : 1) + 3);
      this.#strokePath(SELECTION_COLOUR, 2, 1);
    }
  }

  /** Return the topmost {node}, {link} or {group} at the canvas point (x, y), or undefined. */
  hitTest(x, y) {
    const containsPoint = (circle, tolerance) => Math.hypot(circle.x - x, circle.y - y) <= circle.radius + tolerance;
    const getDistance = ({ start, end }) => {
      const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
      const fraction = Math.min(1, Math.max(0, ((x - start[0]) * dx + (y - start[1]) * dy) / (dx ** 2 + dy ** 2)));
      return Math.hypot(start[0] + fraction * dx - x, start[1] + fraction * dy - y);
    };
    const [segment] = this.segments.filter((segment) => getDistance(segment) <= LINK_HIT_PIXELS).sort((a, b) => getDistance(a) - getDistance(b));
    const disc = this.discs.find((disc) => containsPoint(disc, 1));
    const isOccluded = disc && (!disc.isExpanded || !segment?.link.source.group);
    return this.markers.findLast((marker) => containsPoint(marker, 2)) ?? (isOccluded ? disc : segment);
  }
}
