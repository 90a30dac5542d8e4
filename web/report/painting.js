import { createElement } from "../shared/dom.js";

const MAX_DATA_VALUE = 65000; // Renderers write the largest half, or more, for background depth.
const SRGB_STEPS = 4095;
const SRGB_CODES = Uint8ClampedArray.from({ length: SRGB_STEPS + 1 }, (_, step) => {
  const value = step / SRGB_STEPS;
  return 255 * (value > 0.0031308 ? 1.055 * value ** (1 / 2.4) - 0.055 : 12.92 * value);
});

// A color is a pixel of an ImageData as one little-endian word.
function packColor(red, green, blue) {
  return 0xff000000 | (blue << 16) | (green << 8) | red;
}

const MARK_COLOR = packColor(255, 0, 255);
const NAN_COLOR = packColor(0, 255, 255);

function toCode(level) {
  return level > 0 ? Math.round(255 * Math.min(level, 1)) : 0;
}

function getIdColor(values, index) {
  if (values[index] === 0) return packColor(0, 0, 0);
  const bits = values instanceof Float32Array ? new DataView(values.buffer).getUint32(4 * index, true) : values[index];
  return Math.imul(bits ^ (bits >>> 15), 0x9e3779b1) >>> 8 | 0xff303030;
}

/** Returns the range of the golden values of `channels`, without outliers and background. It includes 0. */
function measureRange(tile, channels) {
  const stride = Math.ceil(tile.marks.length / 9973);
  const samples = channels.flatMap((channel) => [...tile.images[0][channel].filter((_, index) => index % stride === 0)]);
  const sorted = Float32Array.from(samples.filter((value) => Math.abs(value) < MAX_DATA_VALUE)).sort();
  const outlierCount = Math.floor(sorted.length / 50);
  const [low, high] = [Math.min(sorted[outlierCount] ?? 0, 0), sorted.at(-1 - outlierCount) ?? 0];
  return { low, span: high > low ? high - low : 1 };
}

/** How the `channels` of a layer, one or three, are shown. `stops` is the exposure. */
export class LayerPainter {
  #view;
  #channels;
  #gain;
  #range;

  constructor(view, overview, channels, stops) {
    this.#view = view;
    this.#channels = channels;
    this.#gain = 2 ** stops;
    const isColor = view.hasColor && channels[0] < 3;
    this.#range = isColor ? null : measureRange(overview, channels);
  }

  /** Returns the canvas of the golden (0) or the test image (1). */
  paintImage(tile, side) {
    return this.#paintTile(tile, this.#createColorMap(tile, side));
  }

  paintDifference(tile, heatColors) {
    const { marks } = tile;
    if (this.#view.metric === "flip") {
      const palette = Int32Array.from({ length: 256 }, (_, mark) => getHeatColor(heatColors, (mark / 255) * this.#gain));
      return this.#paintTile(tile, (index) => palette[marks[index]]);
    }
    const getColor = this.#view.metric === "noise" ? this.#createChangeMap(tile) : this.#createDimmedMap(tile);
    return this.#paintTile(tile, (index) => (marks[index] ? MARK_COLOR : getColor(index)));
  }

  #paintTile(tile, getColor) {
    const imageData = new ImageData(tile.columnCount, tile.rowCount);
    const pixels = new Int32Array(imageData.data.buffer);
    for (let index = 0; index < pixels.length; ++index) pixels[index] = getColor(index);
    const canvas = createElement("canvas", { width: tile.columnCount, height: tile.rowCount });
    canvas.getContext("2d").putImageData(imageData, 0, 0);
    return { canvas, x: tile.x, y: tile.y, step: tile.step };
  }

  #createColorMap(tile, side) {
    const planes = this.#channels.map((channel) => tile.images[side][channel]);
    if (this.#view.channels[this.#channels[0]].holdsIds) return (index) => getIdColor(planes[0], index);
    const [red, green = red, blue = green] = planes;
    const encode = this.#createEncoder(side);
    return (index) =>
      Number.isNaN(red[index]) || Number.isNaN(green[index]) || Number.isNaN(blue[index])
        ? NAN_COLOR
        : packColor(encode(red[index]), encode(green[index]), encode(blue[index]));
  }

  #createEncoder(side) {
    const gain = this.#gain;
    if (this.#range) {
      const { low, span } = this.#range;
      return (value) => toCode((value * gain - low) / span);
    }
    const encodedGain = gain ** (1 / 2.2);
    if (this.#view.isSrgbEncoded[side]) return (value) => toCode(value * encodedGain);
    return (value) => (value > 0 ? SRGB_CODES[Math.round(Math.min(value * gain, 1) * SRGB_STEPS)] : 0);
  }

  #createDimmedMap(tile) {
    const getColor = this.#createColorMap(tile, 0);
    return (index) => {
      const color = getColor(index);
      const gray = Math.round(0.1 * (color & 255) + 0.26 * ((color >> 8) & 255) + 0.04 * ((color >> 16) & 255));
      return packColor(gray, gray, gray);
    };
  }

  /** Orange is higher and blue is lower, in full from a change of a fifth. */
  #createChangeMap(tile) {
    const [golden, test] = tile.images.map((planes) => this.#channels.map((channel) => planes[channel]));
    const sum = (planes, index) => planes.reduce((total, values) => total + values[index], 0);
    return (index) => {
      const [before, after] = [sum(golden, index), sum(test, index)];
      const change = (10 * this.#gain * (after - before)) / (Math.abs(after) + Math.abs(before) + 1e-3);
      return packColor(toCode(change), toCode(Math.min(Math.abs(change), 1) * 0.55), toCode(-change));
    };
  }
}

function getHeatColor(colors, error) {
  const position = Math.min(error, 1) * (colors.length - 1);
  const index = Math.min(Math.floor(position), colors.length - 2);
  const blend = (shift) => {
    const [from, to] = [colors[index], colors[index + 1]].map((color) => (color >> shift) & 255);
    return Math.round(from + (to - from) * (position - index));
  };
  return packColor(blend(16), blend(8), blend(0));
}
