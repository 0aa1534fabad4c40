// The map's viewport, and its mouse, touch and keyboard handlers. `scale` is in pixels per layout unit.

export const ZOOM_STEP = 1.5;
const MAX_SCALE = 80;
const ANIMATION_MS = 260;
const DRAG_THRESHOLD_PIXELS = 4;
const PAN_STEP_PIXELS = 70;

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  minScale = 0;
  width = 0;
  height = 0;

  constructor(onChange) {
    this.onChange = onChange;
  }

  toScreenX = (x) => (x - this.x) * this.scale + this.width / 2;
  toScreenY = (y) => (y - this.y) * this.scale + this.height / 2;

  isVisible({ x, y }, radius) {
    const [halfWidth, halfHeight] = [this.width / 2 / this.scale, this.height / 2 / this.scale];
    return Math.abs(x - this.x) < halfWidth + radius && Math.abs(y - this.y) < halfHeight + radius;
  }

  /** Return the view {x, y, scale} that fits the bounding box of `discs`, with at most `maxScale`. */
  computeFittingView(discs, maxScale) {
    const box = { x: [Infinity, -Infinity], y: [Infinity, -Infinity] };
    for (const disc of discs) {
      for (const [axis, extent] of Object.entries(box)) {
        extent[0] = Math.min(extent[0], disc[axis] - disc.radius);
        extent[1] = Math.max(extent[1], disc[axis] + disc.radius);
      }
    }
    const computeScale = (pixels, [min, max]) => (pixels - Math.min(70, pixels / 8)) / (max - min);
    const scale = Math.min(computeScale(this.width, box.x), computeScale(this.height, box.y), maxScale);
    return { x: (box.x[0] + box.x[1]) / 2, y: (box.y[0] + box.y[1]) / 2, scale };
  }

  setView(view) {
    cancelAnimationFrame(this.animationFrame);
    Object.assign(this, view);
    this.onChange();
  }

  animateTo(view) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.setView(view);
    const [{ x, y, scale }, startTime] = [this, performance.now()];
    const advanceFrame = () => {
      const progress = 1 - (1 - Math.min(1, (performance.now() - startTime) / ANIMATION_MS)) ** 2;
      const interpolate = (start, end) => start + (end - start) * progress;
      this.setView({ x: interpolate(x, view.x), y: interpolate(y, view.y), scale: 1 / interpolate(1 / scale, 1 / view.scale) });
      if (progress < 1) this.animationFrame = requestAnimationFrame(advanceFrame);
    };
    return advanceFrame();
  }

  panBy(dx, dy) {
    this.setView({ x: this.x - dx / this.scale, y: this.y - dy / this.scale });
  }

  /** Multiply the scale by `factor`, keeping the screen point (x, y) fixed. */
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const scale = Math.min(MAX_SCALE, Math.max(this.minScale, this.scale * factor));
    const shift = 1 / this.scale - 1 / scale;
    this.setView({ x: this.x + (x - this.width / 2) * shift, y: this.y + (y - this.height / 2) * shift, scale });
  }
}

/** Pan and zoom `camera` on input to `element`. `onHover` and `onClick` receive the pointer event. */
export function attachInputHandlers(element, camera, { onHover, onClick }) {
  const pointers = new Map();
  let dragDistance = 0;
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    if (!pointers.size) dragDistance = 0;
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  element.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return onHover(event);
    const [previous, current] = [pointers.get(event.pointerId), [event.offsetX, event.offsetY]];
    const pinchAnchor = [...pointers.values()].find((point) => point !== previous);
    pointers.set(event.pointerId, current);
    const [dx, dy] = [current[0] - previous[0], current[1] - previous[1]];
    dragDistance += Math.hypot(dx, dy);
    if (!pinchAnchor) return camera.panBy(dx, dy);
    const measurePinch = ([x, y]) => Math.hypot(x - pinchAnchor[0], y - pinchAnchor[1]) + 1;
    return camera.zoomBy(measurePinch(current) / measurePinch(previous), ...pinchAnchor);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    element.addEventListener(type, ({ pointerId }) => pointers.delete(pointerId));
  }
  element.addEventListener("click", (event) => dragDistance < DRAG_THRESHOLD_PIXELS && onClick(event));
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    camera.zoomBy(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), event.offsetX, event.offsetY);
  }, { passive: false });
  const keyBindings = {
    ArrowLeft: () => camera.panBy(PAN_STEP_PIXELS, 0),
    ArrowRight: () => camera.panBy(-PAN_STEP_PIXELS, 0),
    ArrowUp: () => camera.panBy(0, PAN_STEP_PIXELS),
    ArrowDown: () => camera.panBy(0, -PAN_STEP_PIXELS),
    "+": () => camera.zoomBy(ZOOM_STEP),
    "=": () => camera.zoomBy(ZOOM_STEP),
    "-": () => camera.zoomBy(1 / ZOOM_STEP),
  };
  element.addEventListener("keydown", (event) => {
    if (!keyBindings[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keyBindings[event.key]();
  });
}
