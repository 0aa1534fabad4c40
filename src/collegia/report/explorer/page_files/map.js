// The network map element. It is a singleton, so that the viewport persists when the selection changes.

import { Camera, ZOOM_STEP, attachInputHandlers } from "./camera.js";
import { getName, getUnitName } from "./corpus.js";
import { hideTooltip, html, observeSize, renderTooltipLines, setChildren, showTooltipAtPointer } from "./dom.js";
import { formatCount, formatDecimal, formatWeight } from "./format.js";
import { AFFINITY } from "./groups.js";
import { renderLabels } from "./labels.js";
import { SceneRenderer } from "./renderer.js";
import { navigateTo } from "./router.js";

const MAX_FIT_SCALE = 42;
const ZOOM_BUTTONS_BOX = { left: 0, top: 0, right: 50, bottom: 118 };

const canvas = html("canvas", {
  id: "map",
  tabindex: 0,
  role: "application",
  "aria-label": "Map of the network. Arrow keys move it, plus and minus zoom. The panel after it lists what it shows.",
});
const labelLayer = html("div", { class: "labels", "aria-hidden": "true" });
const camera = new Camera(scheduleRender);
let scene, renderer, fittedTarget, pendingRender;

const computeFullView = () => camera.computeFittingView(scene.displayedGroups, MAX_FIT_SCALE);

const renderZoomButton = (text, label, onclick) => html("button", { type: "button", "aria-label": label, title: label, onclick }, text);

const zoomButtons = [
  renderZoomButton("+", "Zoom in", () => camera.zoomBy(ZOOM_STEP)),
  renderZoomButton("−", "Zoom out", () => camera.zoomBy(1 / ZOOM_STEP)),
  renderZoomButton("⤢", "Show everything", () => camera.animateTo(computeFullView())),
];
const container = html("div", { class: "map" }, canvas, labelLayer, html("div", { class: "zoom" }, zoomButtons));

function scheduleRender() {
  pendingRender ??= Promise.resolve().then(() => {
    pendingRender = null;
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, camera.width, camera.height);
    renderer = new SceneRenderer(context, camera, scene);
    renderer.render();
    setChildren(labelLayer, renderLabels(renderer, [ZOOM_BUTTONS_BOX]));
  });
}

/** Fit the camera to the selection if the selection has changed, and keep the viewport otherwise. */
function fitCamera() {
  const { groups, selectedGroups, displayedGroups } = scene;
  const fullView = computeFullView();
  camera.minScale = fullView.scale / 2;
  const fitsSelection = selectedGroups.length > 1 || selectedGroups.some(scene.isExpanded);
  const target = { groups, key: [fitsSelection ? selectedGroups.map(({ id }) => id) : displayedGroups.length, fitsSelection].join() };
  const paddedDiscs = selectedGroups.map(({ x, y, radius }) => ({ x, y, radius: 1.06 * radius + 0.6 }));
  const view = fitsSelection ? camera.computeFittingView(paddedDiscs, MAX_FIT_SCALE) : fullView;
  if (target.groups !== fittedTarget?.groups) camera.setView(view);
  else if (target.key !== fittedTarget.key) camera.animateTo(view);
  else scheduleRender();
  fittedTarget = target;
}

function describeHit({ node, link, group }) {
  if (node) return [getName(node.person), formatCount(node.papers, "paper"), getUnitName(node.person)];
  if (group) {
    const prompt = scene.isExpanded(group) ? group === scene.group && "Click to fold it" : "Click to unfold it";
    return [group.name, formatCount(group.size, "member"), prompt];
  }
  const names = [link.source, link.target].map((endpoint) => endpoint.name ?? getName(endpoint.person));
  const weight = scene.method === AFFINITY ? `Affinity ${formatDecimal(link.weight)}` : `Strength ${formatWeight(link.weight)}`;
  return [names.join(" and "), weight, "Click to see the papers"];
}

function handleHover(event) {
  const hit = renderer?.hitTest(event.offsetX, event.offsetY);
  canvas.style.cursor = hit ? "pointer" : "";
  if (hit) showTooltipAtPointer(renderTooltipLines(describeHit(hit).filter(Boolean)), event);
  else hideTooltip();
}

function handleClick(event) {
  const { node, link, group } = renderer.hitTest(event.offsetX, event.offsetY) ?? {};
  if (node) navigateTo(scene.buildSelectionUrl({ person: node.person }));
  else if (group) navigateTo(scene.buildToggleUrl(group, !(group === scene.group && scene.isExpanded(group))));
  else if (link?.source.group) navigateTo(scene.buildSelectionUrl({ person: link.source.person, with: link.target.person }));
  else if (link) navigateTo(scene.buildSelectionUrl({ group: link.source.id, with: link.target.id }));
  else navigateTo(scene.buildSelectionUrl({}));
}

function handleResize(width, height) {
  Object.assign(camera, { width, height });
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  fittedTarget = null;
  fitCamera();
}

attachInputHandlers(canvas, camera, { onHover: handleHover, onClick: handleClick });
canvas.addEventListener("pointerleave", hideTooltip);
observeSize(container, handleResize, () => (camera.width = 0));

export function renderMap(newScene) {
  scene = newScene;
  if (camera.width) fitCamera();
  return container;
}
