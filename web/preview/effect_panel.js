import { clamp, createElement } from "../shared/dom.js";
import { createControl } from "./controls.js";

// These are always shown. The others are folded away unless they are set.
const MAIN_KEYS = ["width", "radius", "strength", "color", "opacity", "kinds", "crease-angle", "depth-sensitivity"];

/** Returns the name of the descriptor of a setting: "widths." for "widths.hero". */
function getKeyName(setting) {
  return setting.includes(".") ? setting.slice(0, setting.indexOf(".") + 1) : setting;
}

export function createMessage({ level, text }, ...buttons) {
  return createElement("p", { className: `message ${level}` }, text, ...buttons);
}

/** The stack of effects, with the controls of the open one. `editLook(change, gesture, isFinal)` changes the look. */
export class EffectPanel {
  openIndex = 0;
  #root;
  #definitions;
  #editLook;
  #look = [];
  #structure = "";
  #controls = new Map();
  #messages = [];
  #isUnfolded = false;

  constructor(root, definitions, editLook) {
    this.#root = root;
    this.#definitions = definitions;
    this.#editLook = editLook;
  }

  /** Returns the descriptors of the keys that `effect` takes. */
  listKeys(effect) {
    const methods = this.#definitions.filter((definition) => definition.type === effect.type);
    const keys = (methods.find(({ method }) => method === effect.settings.method) ?? methods[0])?.keys ?? [];
    if (methods.length < 2) return keys;
    const syntax = methods.map(({ method }) => method).join("|");
    const help = "How the lines are found: subpixel, or as an engine's shader does";
    return [...keys, { name: "method", kind: "choice", syntax, default: methods[0].method, help }];
  }

  /** Rebuilds the elements only if their structure has changed, so that a control keeps its focus. */
  showLook(look) {
    this.#look = look;
    this.openIndex = clamp(this.openIndex, 0, look.length - 1);
    const describe = ({ type, muted, settings }) => [type, muted, settings.name, settings.method];
    const settings = look[this.openIndex]?.settings ?? {};
    const extraNames = Object.keys(settings).filter((name) => name.includes("."));
    const structure = JSON.stringify([this.openIndex, look.map(describe), extraNames]);
    if (structure !== this.#structure || Object.keys(settings).some((name) => !this.#controls.has(name))) {
      const focused = this.#root.contains(document.activeElement) && document.activeElement.ariaLabel;
      this.#structure = structure;
      this.#controls.clear();
      this.#root.replaceChildren(...look.map((effect, index) => this.#createCard(effect, index)));
      if (focused) this.#root.querySelector(`.open [aria-label="${CSS.escape(focused)}"]`)?.focus();
      this.showMessages(this.#messages);
    }
    for (const [name, control] of this.#controls) control.showValue(settings[name]);
  }

  /** Shows each message that names an effect beside its control, or else under the effect's title. */
  showMessages(messages) {
    this.#messages = messages;
    for (const element of this.#root.querySelectorAll(".message")) element.remove();
    for (const message of messages) {
      const control = message.effect === this.openIndex ? this.#controls.get(message.key)?.element : null;
      if (control) control.append(createMessage(message));
      else this.#root.children[message.effect]?.firstChild.after(createMessage(message));
      if (control?.closest("details")) control.closest("details").open = true;
    }
  }

  #createCard(effect, index) {
    const edit = (change, openIndex = this.openIndex) => () => {
      this.openIndex = openIndex;
      this.#editLook(change);
    };
    const move = (step) => edit((look) => look.splice(index + step, 0, ...look.splice(index, 1)), index + step);
    const createButton = (text, label, onclick, disabled = false) =>
      createElement("button", { title: label, ariaLabel: label, onclick, disabled }, text);
    const isOpen = index === this.openIndex;
    const toggle = createElement("input", { type: "checkbox", checked: !effect.muted, ariaLabel: "Draw", title: "Mute" });
    toggle.onchange = edit((look) => (look[index].muted = !toggle.checked));
    const { name = effect.type } = effect.settings;
    const title = createElement("button", { className: "effect-name", ariaExpanded: isOpen, ariaLabel: name }, name);
    if (name !== effect.type) title.append(" ", createElement("small", {}, effect.type));
    title.onclick = edit(() => {}, index);
    const bar = createElement(
      "div",
      { className: "effect-bar" },
      toggle,
      title,
      createButton("↑", "Move up", move(-1), index === 0),
      createButton("↓", "Move down", move(1), index + 1 === this.#look.length),
      createButton("×", "Remove", edit((look) => look.splice(index, 1))),
    );
    const card = createElement("section", { className: "effect" }, bar, isOpen ? this.#createControls(effect, index) : "");
    card.classList.toggle("open", isOpen);
    card.classList.toggle("muted", effect.muted);
    return card;
  }

  #createControls(effect, index) {
    const keys = new Map(this.listKeys(effect).map((key) => [key.name, key]));
    const createRow = (name) => {
      const key = keys.get(getKeyName(name)) ?? { name, kind: "text", default: "", help: "Not a key of this method" };
      const control = createControl(key, name, (value, isFinal) => {
        const change = (look) => (value === null ? delete look[index].settings[name] : (look[index].settings[name] = value));
        this.#editLook(change, `${index}:${name}`, isFinal);
      });
      this.#controls.set(name, control);
      return control.element;
    };
    const main = new Set([...MAIN_KEYS.filter((name) => keys.has(name)), ...Object.keys(effect.settings)]);
    main.delete("name");
    const others = [...keys.keys()].filter((name) => !main.has(name) && !name.endsWith("."));
    const details = createElement("details", { open: this.#isUnfolded }, createElement("summary", {}, "More keys"));
    details.append(createElement("div", {}, ...others.sort().map(createRow)));
    details.ontoggle = () => (this.#isUnfolded = details.open);
    return createElement("div", { className: "controls" }, ...[...main].map(createRow), details);
  }
}
