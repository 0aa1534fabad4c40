// Element construction and the tooltip. Strings only become text nodes, so they are never parsed as HTML.

const TOOLTIP_MARGIN = 8;
const tooltip = document.getElementById("tooltip");

function initializeElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  return setChildren(element, children);
}

/** Replace the children of `element`. Arrays are flattened, and falsy values other than 0 are dropped. */
export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return initializeElement(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return initializeElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Call `onResize(width, height)` when the size of `element` changes, and `onDetach` when it is removed. */
export function observeSize(element, onResize, onDetach = () => {}) {
  let previousSize = "";
  new ResizeObserver(() => {
    const size = [element.clientWidth, element.clientHeight];
    if (!element.isConnected) onDetach();
    else if (size[0] && `${size}` !== previousSize) onResize(...size);
    previousSize = `${size}`;
  }).observe(element);
  return element;
}

export function yieldToEventLoop() {
  return new Promise((resolve) => setTimeout(resolve));
}

/** Show `content` below the viewport point (x, bottom), or above `top` if it does not fit. */
function showTooltip(content, x, top, bottom) {
  setChildren(tooltip, content).hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = Math.min(x - 16, document.documentElement.clientWidth - width - TOOLTIP_MARGIN);
  const fitsBelow = bottom + height + 2 * TOOLTIP_MARGIN < innerHeight;
  const y = fitsBelow ? bottom + TOOLTIP_MARGIN : Math.max(0, top - height - TOOLTIP_MARGIN);
  tooltip.style.translate = `${Math.max(TOOLTIP_MARGIN, left)}px ${y}px`;
}

export function showTooltipAtPointer(content, { clientX, clientY }) {
  showTooltip(content, clientX, clientY - 8, clientY + 12);
}

export function hideTooltip() {
  tooltip.hidden = true;
}

export const renderTooltipLines = ([title, ...lines]) => [html("strong", {}, title), lines.map((line) => line && html("div", {}, line))];

/** Show the result of `renderContent` when `element` is hovered, focused or clicked. */
export function attachTooltip(element, renderContent) {
  const showAtElement = () => {
    const { left, top, bottom, width } = element.getBoundingClientRect();
    showTooltip(renderContent(), left + width / 2, top, bottom);
  };
  element.addEventListener("pointermove", (event) => showTooltipAtPointer(renderContent(), event));
  element.addEventListener("focus", () => requestAnimationFrame(showAtElement));
  element.addEventListener("click", showAtElement);
  element.addEventListener("pointerleave", hideTooltip);
  element.addEventListener("blur", hideTooltip);
  return element;
}

addEventListener("keydown", ({ key }) => key === "Escape" && hideTooltip());
addEventListener("scroll", hideTooltip, true);
