// The entry point: renders the view of the current route.

import { getSummary, listChunkNames, loadChunks } from "./chunks.js";
import { hideTooltip, setChildren, yieldToEventLoop } from "./dom.js";
import { renderEvolutionView } from "./evolution.js";
import { renderMatchView } from "./match.js";
import { renderNetworksView } from "./networks.js";
import { renderOmissionsNotice, renderOverviewView } from "./overview.js";
import { loadSearchIndices, renderPeopleView } from "./people.js";
import { renderPersonView } from "./person.js";
import { parseRoute } from "./router.js";
import { renderTopicView, renderTopicsView } from "./topics.js";

const PRELOAD_DELAY_MS = 300;

// For each route: the function that renders it from the URL parameters, and its navigation tab.
const ROUTES = new Map([
  ["overview", [renderOverviewView, "overview"]],
  ["evolution", [renderEvolutionView, "evolution"]],
  ["match", [renderMatchView, "evolution"]],
  ["networks", [renderNetworksView, "networks"]],
  ["people", [renderPeopleView, "people"]],
  ["person", [renderPersonView, "people"]],
  ["topics", [renderTopicsView, "topics"]],
  ["topic", [renderTopicView, "topics"]],
]);

const main = document.querySelector("main");
const scrollByHistoryKey = new Map();
let current = {};
let latestRenderId = 0;

async function renderRoute() {
  const renderId = ++latestRenderId;
  const { view, parameters } = parseRoute();
  const [renderView, tab] = ROUTES.get(view) ?? ROUTES.get("overview");
  main.setAttribute("aria-busy", "true");
  await loadChunks("summary");
  const content = await renderView(parameters);
  if (renderId !== latestRenderId) return;
  const previous = { ...current, focusedId: document.activeElement.id, scrollY };
  scrollByHistoryKey.set(previous.historyKey, scrollY);
  if (!history.state) history.replaceState({ key: Math.random() }, "");
  hideTooltip();
  setChildren(main, content);
  current = { historyKey: history.state.key, pageKey: [view, parameters.id, parameters.source, parameters.target].join() };
  document.title = `${main.querySelector("h1").textContent} · collegia`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${tab}` ? "page" : null;
  }
  if (previous.pageKey) restoreFocusAndScroll(previous);
  main.setAttribute("aria-busy", "false");
  main.dataset.route = location.hash;
}

/** History navigation restores the scroll offset. A parameter change keeps both focus and offset. */
function restoreFocusAndScroll(previous) {
  const isSamePage = previous.pageKey === current.pageKey;
  const control = isSamePage && (document.getElementById(previous.focusedId) ?? main.querySelector(".panel h2"));
  (control || main.querySelector("#search.main") || main.querySelector("h1")).focus({ preventScroll: true });
  const targetOffset = main.querySelector("[data-scroll-target]")?.offsetTop ?? 0;
  scrollTo(0, scrollByHistoryKey.get(current.historyKey) ?? (isSamePage ? previous.scrollY : targetOffset));
}

/** Build the search indices and decompress the remaining chunks in the background. */
async function preloadChunks() {
  await new Promise((resolve) => setTimeout(resolve, PRELOAD_DELAY_MS));
  await loadSearchIndices();
  for (const name of listChunkNames()) await yieldToEventLoop().then(() => loadChunks(name));
  document.body.dataset.preloaded = "true";
}

history.scrollRestoration = "manual";
addEventListener("hashchange", renderRoute);
document.getElementById("skip").addEventListener("click", () => main.querySelector("h1").focus());
renderRoute().then(() => {
  setChildren(document.querySelector("footer"), renderOmissionsNotice(), `Made with collegia ${getSummary().version}.`);
  return preloadChunks();
});
