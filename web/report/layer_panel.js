import { createOption, getElement, pressButton } from "../shared/dom.js";
import { Viewer } from "../shared/viewer.js";
import { LayerPainter } from "./painting.js";
import { decodeTile, findMarkedAreas, locatePixel } from "./tiles.js";

const PIXEL_ZOOM = 16;
const MIN_FLIP_MARK = 128;

/** The fewest digits that tell a float from its neighbors. */
function formatValue(value) {
  if (!Number.isFinite(value) || (Number.isInteger(value) && Math.abs(value) < 2 ** 32)) return `${value}`;
  const candidates = [4, 5, 6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return `${candidates.find((candidate) => Math.fround(candidate) === value)}`;
}

/** The images of one layer, with their channel, exposure and zoom controls. */
export class LayerPanel {
  viewer;
  #heatColors;
  #view = null;
  #sides = [];
  #tiles = [];
  #differenceIndex = -1;

  constructor(heatColors) {
    this.#heatColors = heatColors;
    this.viewer = new Viewer(getElement("viewer"), ["Golden", "Test", "Difference"], {
      onHover: (pixel) => this.#showValues(pixel),
      onZoom: (zoom) => (getElement("zoom").value = `${Math.round(zoom * 100)}%`),
    });
    for (const button of getElement("modes").children) button.onclick = () => this.setMode(button.id);
    getElement("channel").onchange = getElement("exposure").oninput = () => this.#paint();
    getElement("fit").onclick = () => this.viewer.fitFrame();
    getElement("zoom-in").onclick = () => this.viewer.zoomBy(2);
    getElement("zoom-out").onclick = () => this.viewer.zoomBy(1 / 2);
    getElement("worst").onclick = () => this.#view?.focus && this.#showPixel(this.#view.focus);
    this.setMode("side");
  }

  setMode(mode) {
    pressButton(getElement("modes").children, getElement(mode));
    this.viewer.setMode(mode);
  }

  changeExposure(stops) {
    getElement("exposure").valueAsNumber += stops;
    this.#paint();
  }

  /** `view` may be undefined. `sides` says whether there is a golden and a test image. */
  async showView(view, sides) {
    const root = getElement("viewer");
    this.#view = view;
    this.#tiles = [];
    root.ariaBusy = true;
    const tiles = await Promise.all((view?.tiles ?? []).map((tile) => decodeTile(tile, view.channels)));
    if (view !== this.#view) return;
    this.#tiles = tiles;
    this.#sides = sides;
    this.#differenceIndex = -1;
    getElement("values").value = "";
    if (view) {
      getElement("worst").disabled = !view.focus;
      this.#chooseDisplay(view);
      this.viewer.setFrame({ x: tiles[0].x, y: tiles[0].y, width: tiles[0].width, height: tiles[0].height });
      this.viewer.markPixel(view.focus);
      this.#paint();
      if (view.focus) this.#showValues(view.focus);
    }
    root.ariaBusy = false;
  }

  /** Returns false if the layer has no further difference. */
  showNextDifference() {
    if (this.#tiles.length === 0) return false;
    const { changes, metric, focus } = this.#view;
    const marked = metric === "noise" ? changes : findMarkedAreas(this.#tiles[0], metric === "flip" ? MIN_FLIP_MARK : 1);
    const area = (marked.length === 0 && focus ? [focus] : marked)[++this.#differenceIndex];
    if (!area) return false;
    const { x, y, width = 1, height = 1 } = area;
    const zoom = Math.min(PIXEL_ZOOM, 200 / Math.max(width, height));
    this.#showPixel({ x: x + Math.floor(width / 2), y: y + Math.floor(height / 2) }, zoom);
    return true;
  }

  #showPixel(pixel, zoom = PIXEL_ZOOM) {
    this.viewer.centerOn(pixel, zoom);
    this.viewer.markPixel(pixel);
    this.#showValues(pixel);
  }

  /** Chooses the channel and the exposure at which the worst difference shows. */
  #chooseDisplay({ channels, hasColor, focus, metric }) {
    const options = channels.map(({ name }, index) => createOption(name.split(".").at(-1), `${index}`));
    if (hasColor) options.unshift(createOption("RGB", "0,1,2"));
    const select = getElement("channel");
    select.replaceChildren(...options);
    const worst = channels.findIndex(({ name }) => name === focus?.channel);
    if (worst >= (hasColor ? 3 : 0)) select.value = worst;
    let stops = 0;
    if (hasColor && worst >= 0 && worst < 3 && metric === "exact") {
      const { tile, index } = locatePixel(this.#tiles, focus);
      const values = tile.images.map((planes) => planes[worst][index]);
      if (Math.min(...values) >= 1 && values.every(Number.isFinite)) stops = -Math.ceil(Math.log2(Math.max(...values)));
    }
    getElement("exposure").value = stops;
  }

  #paint() {
    const stops = getElement("exposure").valueAsNumber;
    getElement("stops").value = `${stops > 0 ? "+" : ""}${stops}`;
    if (this.#tiles.length === 0) return;
    const channels = getElement("channel").value.split(",").map(Number);
    const painter = new LayerPainter(this.#view, this.#tiles[0], channels, stops);
    for (const [side, isPresent] of this.#sides.entries()) {
      this.viewer.setTiles(side, isPresent ? this.#tiles.map((tile) => painter.paintImage(tile, side)) : []);
    }
    const tiles = this.#sides.every(Boolean) ? this.#tiles : [];
    this.viewer.setTiles(2, tiles.map((tile) => painter.paintDifference(tile, this.#heatColors)));
  }

  #showValues(pixel) {
    const location = locatePixel(this.#tiles, pixel);
    if (!location) return;
    const { tile, index } = location;
    const parts = this.#view.channels.map(({ name }, channel) => {
      const [golden, test] = tile.images.map((planes) => formatValue(planes[channel][index]));
      return `${name.split(".").at(-1)} ${golden === test ? golden : `${golden} → ${test}`}`;
    });
    if (this.#view.metric === "flip") parts.push(`FLIP ${(tile.marks[index] / 255).toFixed(2)}`);
    getElement("values").value = `${tile.step > 1 ? "Near " : ""}(${pixel.x}, ${pixel.y}): ${parts.join(", ")}`;
  }
}
