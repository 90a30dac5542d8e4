/** Inflates the raw deflate stream in base 64 `text`. */
async function inflateText(text) {
  const bytes = Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (digit) => digit.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * Decodes a tile, whose format `ReportTile` describes. The result has `marks`, and `images`: for the golden and the
 * test image, a typed array for each channel.
 */
export async function decodeTile({ data, ...area }, channels) {
  const bytes = await inflateText(data);
  const [columnCount, rowCount] = [area.width, area.height].map((length) => Math.ceil(length / area.step));
  const marks = new Uint8Array(columnCount * rowCount);
  const [golden, test] = [0, 1].map(() => channels.map(() => new Uint32Array(marks.length)));
  let at = 0;
  const readRun = (words, first) => {
    for (let x = 0; x < columnCount; ++x, ++at) {
      words[first + x] ^=
        bytes[at] | (bytes[at + columnCount] << 8) | (bytes[at + 2 * columnCount] << 16) | (bytes[at + 3 * columnCount] << 24);
    }
    at += 3 * columnCount;
  };
  for (let first = 0; first < marks.length; first += columnCount) {
    marks.set(bytes.subarray(at, (at += columnCount)), first);
    for (const [index, words] of golden.entries()) {
      readRun(words, first);
      test[index].set(words.subarray(first, first + columnCount), first);
      readRun(test[index], first);
    }
  }
  const interpret = (words, index) => (channels[index].isUint ? words : new Float32Array(words.buffer));
  return { ...area, columnCount, rowCount, marks, images: [golden.map(interpret), test.map(interpret)] };
}

/** Returns the finest tile that has `pixel` and the index of the pixel in it, or undefined. */
export function locatePixel(tiles, { x, y }) {
  const tile = tiles.findLast((area) => x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height);
  if (!tile) return undefined;
  return { tile, index: Math.floor((y - tile.y) / tile.step) * tile.columnCount + Math.floor((x - tile.x) / tile.step) };
}

/** Returns a marked pixel of each group of touching blocks with marks, from the top. */
export function findMarkedAreas(tile, minMark) {
  const blockSide = 8;
  const stride = Math.ceil(tile.columnCount / blockSide) + 2;
  const blocks = new Map();
  tile.marks.forEach((mark, index) => {
    if (mark < minMark) return;
    const [x, y] = [index % tile.columnCount, Math.floor(index / tile.columnCount)];
    const block = Math.floor(y / blockSide) * stride + Math.floor(x / blockSide);
    if (!blocks.has(block)) blocks.set(block, { x: tile.x + x * tile.step, y: tile.y + y * tile.step });
  });
  const pixels = [];
  const offsets = [-stride, 0, stride].flatMap((row) => [row - 1, row, row + 1]);
  for (const [first, pixel] of blocks) {
    pixels.push(pixel);
    for (const pending = [first]; pending.length > 0; ) {
      const block = pending.pop();
      for (const offset of offsets) if (blocks.delete(block + offset)) pending.push(block + offset);
    }
  }
  return pixels;
}
