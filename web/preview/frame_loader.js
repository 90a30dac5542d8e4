import { callServer } from "./api.js";

const MAX_CACHE_BYTES = 768 * 2 ** 20;

/** Fetches drawn frames. The server sends only the pixels that differ from its previous image. */
export class FrameLoader {
  #page = `${Math.random()}`;
  #sequence = 0;
  #base = { id: -1, imageData: null };
  #cache = new Map();
  #cacheBytes = 0;
  #cachedLook = "";

  /**
   * Returns the reply to `request`, with `imageData` unless it failed; or null if a newer request has canceled it. With
   * `usesCache`, frames are kept until the look changes. A full cache keeps the frames that it has, which suits a loop.
   */
  async loadView(request, usesCache) {
    const sequence = ++this.#sequence;
    const key = JSON.stringify({ ...request, look: null });
    const look = JSON.stringify(request.look);
    if (!usesCache || look !== this.#cachedLook) this.#clearCache(look);
    if (this.#cache.has(key)) return this.#cache.get(key);
    const reply = await callServer("draw", { ...request, page: this.#page, sequence, baseImage: this.#base.id });
    if (sequence !== this.#sequence) return null;
    if (!reply.image) return reply;
    const imageData = this.#applyRuns(reply.image, reply.runs);
    if (usesCache && this.#cacheBytes + imageData.data.length <= MAX_CACHE_BYTES) {
      this.#cacheBytes += imageData.data.length;
      this.#cache.set(key, { ...reply, runs: null, imageData: structuredClone(imageData) });
    }
    return { ...reply, imageData };
  }

  #clearCache(look) {
    this.#cache.clear();
    this.#cacheBytes = 0;
    this.#cachedLook = look;
  }

  #applyRuns({ id, width, height }, runs) {
    let { imageData } = this.#base;
    if (imageData?.width !== width || imageData.height !== height) {
      const previous = imageData;
      imageData = new ImageData(width, height);
      if (previous?.data.length === imageData.data.length) imageData.data.set(previous.data);
    }
    const pixels = new Uint32Array(imageData.data.buffer);
    for (let index = 0; index < runs.length; ) {
      const first = runs[index++];
      const end = first + runs[index++];
      for (let pixel = first; pixel < end; ++pixel) pixels[pixel] = runs[index++];
    }
    this.#base = { id, imageData };
    return imageData;
  }
}
