import { createElement } from "../shared/dom.js";
import { callServer } from "./api.js";

const POLL_MILLISECONDS = 700;

/**
 * Saves the look, and follows its files on disk. `page` has getRequest(), replaceLook(look), showState() and
 * showNotices(topic, messages), where a message may have `actions`: functions by their labels.
 */
export class LookFiles {
  #page;
  #savePath;
  #savedLook;
  #seenRevisions = new Map();
  #ownRevision = ""; // Of the file to save, if the look derives from it; saving over any other needs consent.
  #saveCount = 0;
  #isSaving = false;

  constructor(job, savedLook, page) {
    this.#page = page;
    this.#savePath = job.savePath;
    this.#savedLook = JSON.stringify(savedLook);
    for (const file of job.files) {
      this.#seenRevisions.set(file.path, file.revision);
      if (file.isSaveTarget && file.isStart) this.#ownRevision = file.revision;
    }
    this.#showProblems(job.files);
    this.#pollFiles();
  }

  get hasUnsavedEdits() {
    return JSON.stringify(this.#page.getRequest().look) !== this.#savedLook;
  }

  async saveLook(revision = this.#ownRevision) {
    if (this.#isSaving) return;
    const request = this.#page.getRequest();
    this.#isSaving = true;
    const reply = await callServer("save", { ...request, revision, derivesFromSaved: this.#ownRevision !== "" });
    this.#isSaving = false;
    ++this.#saveCount;
    this.#page.showNotices("save", reply.messages);
    if (reply.revision) {
      this.#ownRevision = reply.revision;
      this.#seenRevisions.set(this.#savePath, reply.revision);
      this.#savedLook = JSON.stringify(request.look);
      this.#page.showNotices("change", []);
      this.#page.showState();
    } else if (reply.files) {
      const file = reply.files.find(({ isSaveTarget }) => isSaveTarget);
      const text = `${file.path} has other content than this look started from.`;
      const actions = { Overwrite: () => this.saveLook(file.revision), Cancel() {} };
      this.#page.showNotices("save", [{ level: "warning", text, actions }]);
    }
  }

  async downloadLook() {
    const request = this.#page.getRequest();
    const reply = await callServer("export", { ...request, derivesFromSaved: this.#ownRevision !== "" });
    this.#page.showNotices("save", reply.messages);
    if (!reply.text) return;
    const href = URL.createObjectURL(new Blob([reply.text], { type: "application/toml" }));
    createElement("a", { href, download: this.#savePath.split("/").at(-1) || "look.toml" }).click();
    URL.revokeObjectURL(href);
    if (!this.#savePath) this.#savedLook = JSON.stringify(request.look);
  }

  #showProblems(files) {
    const problems = files.flatMap((file) => ["error", "warning"].map((level) => ({ level, text: file[level] })));
    this.#page.showNotices("files", problems.filter(({ text }) => text));
  }

  #loadFile(file) {
    this.#savedLook = JSON.stringify(file.look);
    this.#ownRevision = file.isSaveTarget ? file.revision : "";
    this.#page.replaceLook(file.look);
  }

  #handleChange(file) {
    this.#seenRevisions.set(file.path, file.revision);
    const isOwnFile = file.isSaveTarget === (this.#ownRevision !== "");
    if (isOwnFile && !this.hasUnsavedEdits) return this.#loadFile(file);
    const text = `${file.path} has changed on disk, and this page has other edits.`;
    const actions = { "Load the file": () => this.#loadFile(file), "Keep my edits"() {} };
    this.#page.showNotices("change", [{ level: "warning", text, actions }]);
  }

  async #pollFiles() {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      const saveCount = this.#saveCount;
      const { files, messages } = await callServer("files");
      if (this.#isSaving || saveCount !== this.#saveCount) continue;
      if (!files) this.#page.showNotices("files", messages);
      else this.#showProblems(files);
      for (const file of files ?? []) {
        if (file.look && file.revision !== this.#seenRevisions.get(file.path)) this.#handleChange(file);
      }
    }
  }
}
