// Hash routing. A URL such as #/networks?period=2000-2004&group=3 holds the whole state of a view.

export function buildUrl(view, parameters = {}) {
  const entries = Object.entries(parameters).filter(([, value]) => `${value ?? ""}` !== "");
  const query = new URLSearchParams(entries).toString().replaceAll("%2C", ",");
  return `#/${view}${query && `?${query}`}`;
}

export function parseRoute() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

/** Return the current URL with `overrides` applied to its parameters. A null value removes one. */
export function deriveUrl(overrides) {
  const { view, parameters } = parseRoute();
  return buildUrl(view || "overview", { ...parameters, ...overrides });
}

export function navigateTo(url) {
  location.hash = url;
}

/** Apply `overrides` to the current URL, without rendering or adding a history entry. */
export function replaceParameters(overrides) {
  history.replaceState(history.state, "", deriveUrl(overrides));
  document.querySelector("main").dataset.route = location.hash;
}

export const parseOption = (value, options, fallback = options[0]) => (options.includes(value) ? value : fallback);

/** Return `value` as a non-negative integer below `limit`, or undefined. */
export const parseIndex = (value, limit = Infinity) => (/^\d+$/.test(value) && Number(value) < limit ? Number(value) : undefined);

export const parseIndices = (value = "") => value.split(",").map((item) => parseIndex(item)).filter((index) => index !== undefined);
