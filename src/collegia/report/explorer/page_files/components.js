// Generic UI components, styled by components.css.

import { html, observeSize, setChildren } from "./dom.js";
import { formatInteger } from "./format.js";
import { navigateTo, replaceParameters } from "./router.js";

const MAX_SELECTOR_BUTTONS = 7;
const MIN_PAGE_INCREMENT = 50;

export function renderHeading(title, ...lead) {
  return html("div", { class: "heading" }, html("h1", { tabindex: -1 }, title), lead.length > 0 && html("p", { class: "lead" }, lead));
}

export function renderCard(title, description, ...content) {
  return html("section", { class: "card" }, html("h2", {}, title), description && renderHint(description), content);
}

export const renderSection = (title, ...content) => html("section", { class: "section" }, html("h3", {}, title), content);
export const renderColumns = (className, ...content) => html("div", { class: `columns ${className}` }, content);
export const renderStack = (...content) => html("div", { class: "stack" }, content);
export const renderControls = (...content) => html("div", { class: "controls" }, content);
export const renderHint = (...content) => html("p", { class: "hint" }, content);
export const renderAside = (...content) => html("span", { class: "aside" }, content);
export const renderEmptyState = (...content) => html("p", { class: "empty" }, content);
export const renderBadge = (...content) => html("span", { class: "badge" }, content);
export const renderLink = (href, ...content) => html("a", { href }, content);
export const renderButton = (href, text, id) => html("a", { href, id, class: "button" }, text);
export const renderBackLink = (href, text) => html("a", { href, class: "back" }, `← ${text}`);
export const renderListItems = (items) => items.map((item) => html("li", {}, item));
export const renderSwatch = (colour, shape = "") => html("span", { class: `swatch ${shape}`, style: `--colour: ${colour}` });

/** Each entry is [swatch, label]. Falsy entries are skipped. */
export const renderLegend = (entries) => html("ul", { class: "legend" }, renderListItems(entries.filter(Boolean)));

/** Each entry is [value, label]. */
export function renderMetrics(entries) {
  const renderMetric = ([value, label]) => html("div", {}, html("dt", {}, label), html("dd", {}, value));
  return html("dl", { class: "metrics" }, entries.map(renderMetric));
}

/** Return a container whose content is `render(width)`, called again when its width changes. */
export function renderResponsive(className, height, render) {
  const container = html("div", { class: `scrollable ${className}`, style: `min-height: ${height}px` });
  let renderedWidth;
  return observeSize(container, (width) => {
    if (width !== renderedWidth) setChildren(container, render(width));
    renderedWidth = width;
  });
}

/** Each option is {value, text, href}. Renders a row of buttons, or a menu if `asMenu`. */
export function renderSelector(label, options, selectedValue, { asMenu = options.length > MAX_SELECTOR_BUTTONS } = {}) {
  const id = label.replaceAll(" ", "-").toLowerCase();
  if (options.length < 2) return null;
  if (asMenu) {
    const items = options.map(({ value, text }) => html("option", { selected: value === selectedValue }, text));
    const onchange = ({ target }) => navigateTo(options[target.selectedIndex].href);
    return html("div", { class: "selector" }, html("label", { for: id }, label), html("select", { id, onchange }, items));
  }
  const renderOption = ({ value, text, href }) =>
    html("a", { href, id: `${id}-${value}`, "aria-current": value === selectedValue && "true" }, text);
  return html(
    "div",
    { class: "selector", role: "group", "aria-label": label },
    html("span", {}, label),
    html("div", { class: "buttons" }, options.map(renderOption)),
  );
}

/** Call `onQuery` immediately and on each input event, and store the query in the URL parameter `q`. */
export function renderSearchBox(label, value = "", onQuery) {
  const oninput = ({ target }) => {
    replaceParameters({ q: target.value });
    onQuery(target.value);
  };
  onQuery(value);
  const attributes = { type: "search", id: "search", autocomplete: "off", spellcheck: "false" };
  return html("input", { ...attributes, "aria-label": label, placeholder: label, value, oninput });
}

/** Show `pageSize` items and a button for more, or all items if at most `slack` would remain. */
export function renderPagedList(items, renderItem, pageSize, className = "rows", slack = 2) {
  const list = html("ul", { class: className });
  const button = html("button", { type: "button", class: "more" });
  const appendItems = (count) => {
    const start = list.children.length;
    const elements = Array.from(items.slice(start, start + count), (item) => html("li", {}, renderItem(item)));
    list.append(...elements);
    const remainingCount = items.length - list.children.length;
    setChildren(button, `Show more (${formatInteger(remainingCount)} to go)`).hidden = !remainingCount;
    return elements[0];
  };
  button.addEventListener("click", () => appendItems(Math.max(MIN_PAGE_INCREMENT, pageSize)).querySelector("a")?.focus());
  appendItems(items.length <= pageSize + slack ? items.length : pageSize);
  return [list, button];
}

/** Each row is {label, value, text, colour}. A bar of `maxValue` has the full width. */
export function renderBars(rows, maxValue = Math.max(...rows.map(({ value }) => value))) {
  const renderBar = ({ label, value, text, colour = "var(--accent)" }) => [
    html("span", {}, label),
    html("span", { class: "bar", style: `--share: ${value / (maxValue || 1)}; --colour: ${colour}` }),
    renderAside(text),
  ];
  return html("ul", { class: "bars" }, renderListItems(rows.map(renderBar)));
}

/** The first cell of each row is its header, and the others are numeric. */
export function renderTable(header, rows) {
  const renderRow = ([name, ...cells]) => html("tr", {}, html("th", { scope: "row" }, name), cells.map((cell) => html("td", {}, cell)));
  const head = html("thead", {}, html("tr", {}, header.map((name) => html("th", { scope: "col" }, name))));
  return html("div", { class: "scrollable" }, html("table", {}, head, html("tbody", {}, rows.map(renderRow))));
}
