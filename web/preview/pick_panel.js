import { createElement, createOption } from "../shared/dom.js";

const LIST_KEYS = ["select", "exclude", "suppress"];
// The key whose value a per-object key starts from, where their names differ.
const BASE_KEYS = { "widths.": "width", "palette.": "color" };

function splitTerms(list = "") {
  return (list.match(/(?:\\.|[^,\\])+/gs) ?? []).map((term) => term.trimStart());
}

/** `keys` are the descriptors of `effect`, and `editSettings(change)` changes its settings. */
function createActions({ term }, effect, keys, editSettings) {
  const buttons = LIST_KEYS.filter((name) => keys.some((key) => key.name === name)).map((name) => {
    const terms = splitTerms(effect.settings[name]);
    const toggled = terms.includes(term) ? terms.filter((other) => other !== term) : [...terms, term];
    const change = (settings) => (toggled.length > 0 ? (settings[name] = toggled.join(",")) : delete settings[name]);
    const properties = { value: name, ariaPressed: terms.includes(term), onclick: () => editSettings(change) };
    return createElement("button", properties, name[0].toUpperCase() + name.slice(1));
  });
  const getBaseKey = (name) => BASE_KEYS[name] ?? name.slice(0, -1);
  const options = keys.filter(({ name }) => name.endsWith(".")).map(({ name }) => createOption(getBaseKey(name), name));
  const restyle = createElement("select", { ariaLabel: "Restyle" }, createOption("Restyle…", ""), ...options);
  restyle.onchange = () => {
    const base = getBaseKey(restyle.value);
    const initial = effect.settings[base] ?? keys.find(({ name }) => name === base).default;
    editSettings((settings) => (settings[restyle.value + term] ??= initial));
  };
  return createElement("div", { className: "fields" }, createElement("span", { className: "group" }, ...buttons), restyle);
}

/** Shows the labels of the picked pixel, each with what `effect`, if there is one, can do with it. */
export function showPickedLabels(root, labels, { effect, keys, editSettings, onClose }) {
  root.hidden = !labels;
  if (!labels) return;
  const close = createElement("button", { ariaLabel: "Close", onclick: onClose }, "×");
  const title = labels.length > 0 ? "Picked" : "No object, material or ID there";
  const rows = labels.map((label) => {
    const name = createElement("div", {}, createElement("small", {}, label.scope), " ", createElement("b", {}, label.name));
    const actions = effect && label.term ? createActions(label, effect, keys, editSettings) : "";
    const row = createElement("div", { className: "label" }, name, label.term ? actions : "The manifest lacks its name.");
    row.dataset.scope = label.scope;
    return row;
  });
  root.replaceChildren(createElement("h2", {}, title, close), ...rows);
}
