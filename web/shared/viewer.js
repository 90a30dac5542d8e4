import { clamp, createElement } from "./dom.js";

const MIN_ZOOM = 1 / 64;
const MAX_ZOOM = 128;
const PAN_STEP = 60;
const CLICK_TOLERANCE = 4;

/**
 * Shows images in panes that share one camera. The mode is "single" for the second pane alone, "side" for all panes,
 * or "wipe" or "flicker" for the first two.
 *
 * `listeners` may have onHover(pixel), onClick(pixel, event) and onZoom(zoom). A pixel is {x, y}, in the image.
 */
export class Viewer {
  #root;
  #listeners;
  #panes;
  #marker = createElement("div", { className: "marker", hidden: true });
  #handle = createElement("div", { className: "wipe-handle", tabIndex: 0, role: "slider", ariaLabel: "Wipe position" });
  #frame = { x: 0, y: 0, width: 1, height: 1, pixelAspectRatio: 1 };
  #camera = null; // The image point at the center of each pane, and the zoom. Null fits the frame.
  #markedPixel = null;
  #pointers = new Map();
  #dragDistance = 0;
  #wipe = 0.5;

  constructor(root, captions, listeners = {}) {
    this.#root = root;
    this.#listeners = listeners;
    this.#panes = captions.map((caption) => {
      const sheet = createElement("div", { className: "sheet" });
      const element = createElement("figure", {}, sheet, createElement("figcaption", {}, caption));
      element.dataset.pane = caption.toLowerCase();
      this.#watchPointers(element);
      return { element, sheet, tiles: [] };
    });
    this.#panes.at(-1).element.append(this.#marker);
    root.classList.add("viewer");
    root.append(...this.#panes.map((pane) => pane.element), this.#handle);
    this.#watchWipeHandle();
    this.#setWipe(this.#wipe);
    new ResizeObserver(() => this.#layOut()).observe(this.#panes[1].element);
  }

  /** The shortcuts for `bindShortcuts`. */
  get shortcuts() {
    const pan = (x, y) => () => this.#panBy(x * PAN_STEP, y * PAN_STEP);
    return {
      f: () => this.fitFrame(),
      "+": () => this.zoomBy(2),
      "=": () => this.zoomBy(2),
      "-": () => this.zoomBy(1 / 2),
      0: () => this.zoomToPixels(),
      "shift+arrowleft": pan(1, 0),
      "shift+arrowright": pan(-1, 0),
      "shift+arrowup": pan(0, 1),
      "shift+arrowdown": pan(0, -1),
    };
  }

  setMode(mode) {
    this.#root.dataset.mode = mode;
    this.#layOut();
  }

  /** Sets the area that `fitFrame` shows. The camera stays if its size is unchanged. */
  setFrame(frame) {
    if (frame.width !== this.#frame.width || frame.height !== this.#frame.height) this.#camera = null;
    this.#frame = { x: 0, y: 0, pixelAspectRatio: 1, ...frame };
    this.#layOut();
  }

  /** Each tile is {canvas, x, y, step}: a pixel of its canvas covers `step` by `step` pixels of the image. */
  setTiles(paneIndex, tiles) {
    const pane = this.#panes[paneIndex];
    pane.tiles = tiles;
    const canvases = tiles.map((tile) => tile.canvas);
    const { children } = pane.sheet;
    if (children.length !== canvases.length || canvases.some((canvas, index) => canvas !== children[index])) {
      pane.sheet.replaceChildren(...canvases);
    }
    this.#layOut();
  }

  /** Draws a ring around `pixel`, which may be null. */
  markPixel(pixel) {
    this.#markedPixel = pixel;
    this.#layOut();
  }

  fitFrame() {
    this.#moveCamera(null);
  }

  /** Gives each pixel of the image one pixel of the screen. */
  zoomToPixels() {
    this.#moveCamera({ ...this.#getCamera(), zoom: 1 / devicePixelRatio });
  }

  centerOn(pixel, zoom) {
    this.#moveCamera({ x: pixel.x + 0.5, y: pixel.y + 0.5, zoom });
  }

  /** Keeps the point that lies `offset` screen pixels from the center of a pane where it is. */
  zoomBy(factor, offset = { x: 0, y: 0 }) {
    const from = this.#getCamera();
    const zoom = clamp(from.zoom * factor, MIN_ZOOM, MAX_ZOOM);
    const shift = 1 / from.zoom - 1 / zoom;
    const x = from.x + (offset.x * shift) / this.#frame.pixelAspectRatio;
    this.#moveCamera({ x, y: from.y + offset.y * shift, zoom });
  }

  #getPaneSize() {
    return { width: this.#panes[1].element.clientWidth, height: this.#panes[1].element.clientHeight };
  }

  #getCamera() {
    if (this.#camera) return this.#camera;
    const { x, y, width, height, pixelAspectRatio } = this.#frame;
    const size = this.#getPaneSize();
    const zoom = Math.min(size.width / width / pixelAspectRatio, size.height / height) || 1;
    return { x: x + width / 2, y: y + height / 2, zoom };
  }

  #moveCamera(camera) {
    this.#camera = camera;
    this.#layOut();
  }

  #panBy(dx, dy) {
    const { x, y, zoom } = this.#getCamera();
    this.#moveCamera({ x: x - dx / zoom / this.#frame.pixelAspectRatio, y: y - dy / zoom, zoom });
  }

  #layOut() {
    const { x, y, zoom } = this.#getCamera();
    const zoomX = zoom * this.#frame.pixelAspectRatio;
    const size = this.#getPaneSize();
    const toScreen = (point) => ({
      left: `${(point.x - x) * zoomX + size.width / 2}px`,
      top: `${(point.y - y) * zoom + size.height / 2}px`,
    });
    for (const tile of this.#panes.flatMap((pane) => pane.tiles)) {
      Object.assign(tile.canvas.style, toScreen(tile), {
        width: `${tile.canvas.width * tile.step * zoomX}px`,
        height: `${tile.canvas.height * tile.step * zoom}px`,
        // Without smoothing, a smaller image would lose lone pixels, and a slightly larger one have uneven lines.
        imageRendering: zoom * tile.step * devicePixelRatio < 2 ? "auto" : "pixelated",
      });
    }
    const pixel = this.#markedPixel;
    this.#marker.hidden = !pixel;
    if (pixel) Object.assign(this.#marker.style, toScreen({ x: pixel.x + 0.5, y: pixel.y + 0.5 }));
    this.#listeners.onZoom?.(zoom * devicePixelRatio);
  }

  #getOffset({ clientX, clientY }, element) {
    const box = element.getBoundingClientRect();
    return { x: clientX - box.left - box.width / 2, y: clientY - box.top - box.height / 2 };
  }

  #getPixel(event, element) {
    const { x, y, zoom } = this.#getCamera();
    const offset = this.#getOffset(event, element);
    return { x: Math.floor(x + offset.x / zoom / this.#frame.pixelAspectRatio), y: Math.floor(y + offset.y / zoom) };
  }

  /** One pointer pans, and two pinch. */
  #dragPointer(event, element) {
    const from = this.#pointers.get(event.pointerId);
    const to = this.#getOffset(event, element);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    const measure = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    if (!other && this.#dragDistance < CLICK_TOLERANCE && measure(from, to) < CLICK_TOLERANCE) return;
    this.#pointers.set(event.pointerId, to);
    this.#dragDistance = Infinity;
    if (other) this.zoomBy((measure(to, other) + 1) / (measure(from, other) + 1), other);
    else this.#panBy(to.x - from.x, to.y - from.y);
  }

  #watchPointers(element) {
    element.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(2 ** (-clamp(event.deltaY, -120, 120) / 240), this.#getOffset(event, element));
    };
    element.onpointerdown = (event) => {
      if (event.button > 1) return;
      element.setPointerCapture(event.pointerId);
      if (this.#pointers.size === 0) this.#dragDistance = 0;
      this.#pointers.set(event.pointerId, this.#getOffset(event, element));
      this.#listeners.onHover?.(this.#getPixel(event, element));
    };
    element.onpointermove = (event) => {
      if (this.#pointers.has(event.pointerId)) this.#dragPointer(event, element);
      else this.#listeners.onHover?.(this.#getPixel(event, element));
    };
    element.onpointerup = (event) => {
      const isClick = this.#pointers.delete(event.pointerId) && this.#dragDistance === 0 && event.button === 0;
      if (isClick) this.#listeners.onClick?.(this.#getPixel(event, element), event);
    };
    element.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
  }

  #setWipe(fraction) {
    this.#wipe = clamp(fraction, 0, 1);
    this.#root.style.setProperty("--wipe", `${this.#wipe * 100}%`);
    this.#handle.ariaValueNow = Math.round(this.#wipe * 100);
  }

  #watchWipeHandle() {
    const handle = this.#handle;
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      this.#setWipe(0.5 + this.#getOffset(event, this.#root).x / this.#root.clientWidth);
    };
    handle.onkeydown = (event) => {
      const step = { ArrowLeft: -0.05, ArrowRight: 0.05 }[event.key];
      if (!step || event.shiftKey) return;
      event.preventDefault();
      this.#setWipe(this.#wipe + step);
    };
  }
}
