import { createElement, createOption, getElement, pressButton } from "../shared/dom.js";
import { Viewer } from "../shared/viewer.js";
import { FrameLoader } from "./frame_loader.js";

const FRAME_MILLISECONDS = 1000 / 24;
// During a drag, a drawing that is younger than this is left to finish. Otherwise none would ever be shown.
const GRACE_MILLISECONDS = 400;

/** The image and its toolbars. `page` has getLook(), onReply(reply) and onClick(pixel). */
export class PreviewScreen {
  viewer;
  frameIndex = 0;
  #page;
  #job;
  #loader = new FrameLoader();
  #canvases = [createElement("canvas"), createElement("canvas")];
  #view = "result";
  #beforeKey = "";
  #drawing = null; // {startTime, isOutdated}
  #playback = null;

  constructor(job, page) {
    this.#job = job;
    this.#page = page;
    this.viewer = new Viewer(getElement("viewer"), ["Before", "After"], {
      onClick: page.onClick,
      onHover: ({ x, y }) => (getElement("pointer").value = `${x}, ${y}`),
      onZoom: (zoom) => (getElement("zoom").value = `${Math.round(zoom * 100)}%`),
    });
    for (const button of getElement("views").children) button.onclick = () => this.setView(button.id);
    getElement("pass").onchange = () => this.setView(getElement("pass").value ? "pass" : "result");
    getElement("fit").onclick = () => this.viewer.fitFrame();
    getElement("pixels").onclick = () => this.viewer.zoomToPixels();
    getElement("zoom-in").onclick = () => this.viewer.zoomBy(2);
    getElement("zoom-out").onclick = () => this.viewer.zoomBy(1 / 2);
    this.#addOcioViews();
    getElement("timeline").hidden = job.frames[0] === null;
    Object.assign(getElement("frame"), { max: job.frames.length - 1 });
    getElement("frame").oninput = () => this.showFrame(getElement("frame").valueAsNumber);
    getElement("play").onclick = () => this.togglePlayback();
    this.#selectFrame(0);
    this.#showPasses([]);
  }

  setView(view) {
    this.#view = view;
    this.#beforeKey = "";
    pressButton(getElement("views").children, getElement(view));
    if (view !== "pass") getElement("pass").value = "";
    this.redraw();
  }

  showFrame(index) {
    if (this.#playback) this.togglePlayback();
    this.#selectFrame(index);
    this.redraw({ isDragging: true, usesCache: true });
  }

  async togglePlayback() {
    const playback = (this.#playback = this.#playback || this.#job.frames.length < 2 ? null : {});
    getElement("play").textContent = playback ? "Pause" : "Play";
    for (let due = performance.now(); playback && playback === this.#playback; ) {
      this.#selectFrame(this.frameIndex + 1);
      await this.redraw({ usesCache: true });
      due = Math.max(due + FRAME_MILLISECONDS, performance.now());
      await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
    }
  }

  /** Draws the current state, and cancels the drawing of an older one. */
  async redraw({ isDragging = false, usesCache = false } = {}) {
    if (isDragging && this.#drawing && performance.now() - this.#drawing.startTime < GRACE_MILLISECONDS) {
      this.#drawing.isOutdated = true;
      return;
    }
    const drawing = (this.#drawing = { startTime: performance.now(), isOutdated: false });
    const root = getElement("viewer");
    root.ariaBusy = true;
    await this.#drawView(usesCache);
    if (drawing !== this.#drawing) return;
    this.#drawing = null;
    if (drawing.isOutdated) await this.redraw({ usesCache });
    else root.ariaBusy = false;
  }

  async #drawView(usesCache) {
    const view = this.#view;
    const common = { frame: this.frameIndex, ocioView: JSON.parse(getElement("ocio").value) };
    const request = { ...common, look: this.#page.getLook(), pass: getElement("pass").value };
    if (view === "wipe" && this.#beforeKey !== JSON.stringify(common)) {
      const before = await this.#loader.loadView({ ...request, view: "before" }, usesCache);
      if (!before) return;
      this.#beforeKey = before.imageData ? JSON.stringify(common) : "";
      if (before.imageData) this.#paintPane(0, before);
    }
    const reply = await this.#loader.loadView({ ...request, view: view === "wipe" ? "result" : view }, usesCache);
    if (!reply) return;
    const { classList } = getElement("viewer");
    classList.toggle("stale", !reply.imageData);
    if (reply.passes) this.#showPasses(reply.passes);
    if (reply.imageData) {
      classList.toggle("ink", view === "ink");
      this.viewer.setMode(view === "wipe" ? "wipe" : "single");
      this.#paintPane(1, reply);
    }
    this.#page.onReply(reply);
  }

  #paintPane(index, { image, imageData }) {
    const canvas = this.#canvases[index];
    const { width, height } = image;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d").putImageData(imageData, 0, 0);
    this.viewer.setFrame(image);
    this.viewer.setTiles(index, [{ canvas, x: 0, y: 0, step: 1 }]);
  }

  #selectFrame(index) {
    const { frames } = this.#job;
    this.frameIndex = (index + frames.length) % frames.length;
    getElement("frame").value = this.frameIndex;
    getElement("frame-number").value = frames[this.frameIndex] ?? "";
  }

  #showPasses(names) {
    const select = getElement("pass");
    const { value } = select;
    const values = ["", ...new Set([...names, value].filter(Boolean))];
    if (JSON.stringify(values) === JSON.stringify([...select.options].map((option) => option.value))) return;
    select.replaceChildren(...values.map((name) => createOption(name || "Pass…", name)));
    select.value = value;
  }

  #addOcioViews() {
    const { ocioViews, ocioView } = this.#job;
    const views = new Map([["", ""], ...ocioViews, ocioView].map((view) => [JSON.stringify(view), view]));
    const select = getElement("ocio");
    for (const [value, view] of views) select.append(createOption(view.filter(Boolean).join(": ") || "sRGB", value));
    Object.assign(select, { value: JSON.stringify(ocioView), hidden: views.size < 2, onchange: () => this.redraw() });
  }
}
