import { clamp, createElement, createOption } from "../shared/dom.js";

const SLIDER_STEPS = 1000;
const DATALISTS = { pass: "layers", brush: "brushes", color: "colors" };

let controlCount = 0;

/** Maps a slider to the range of `key` by a power, so that the useful values lie around its middle. */
function createScale({ min, max, default: initial }) {
  const span = max - min;
  const middle = Number(initial) > min ? 2 * Number(initial) : 10;
  const power = span <= 4 || middle - min >= span / 4 ? 1 : Math.log((middle - min) / span) / Math.log(0.5);
  return {
    toValue: (step) => clamp(Number((min + span * (step / SLIDER_STEPS) ** power).toPrecision(2)), min, max),
    toStep: (value) => SLIDER_STEPS * clamp((value - min) / span, 0, 1) ** (1 / power),
  };
}

/** Returns `text` as #rrggbb if the browser knows it as a color. */
function convertToHex(text) {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context.fillStyle = /^[\da-f]{6}$/i.test(text) ? `#${text}` : /^[\d, ]+$/.test(text) ? `rgb(${text})` : text;
  return context.fillStyle.startsWith("#") ? context.fillStyle : "#000000";
}

// Each factory returns {elements, showValue}, and calls setValue(text, isFinal). The first element gets the label.

function createTextField(key, setValue) {
  const input = createElement("input", { type: "text", spellcheck: false, autocomplete: "off" });
  input.placeholder = key.kind === "selector" ? "Names or IDs" : key.syntax;
  if (key.kind in DATALISTS) input.setAttribute("list", DATALISTS[key.kind]);
  input.onchange = () => setValue(input.value.trim() || null, true);
  return { elements: [input], showValue: (value) => (input.value = value === "none" ? "" : value) };
}

/** A text field beside `picker`, which sets the value continuously. */
function addPicker(field, picker, readPicker, writePicker, setValue) {
  picker.oninput = () => setValue(readPicker(), false);
  picker.onchange = () => setValue(readPicker(), true);
  picker.style.order = -1;
  return {
    elements: [...field.elements, picker],
    showValue(value) {
      field.showValue(value);
      if (readPicker() !== value) writePicker(value);
    },
  };
}

function createNumberField(key, setValue) {
  const field = createTextField(key, setValue);
  Object.assign(field.elements[0], { className: "number", inputMode: "decimal" });
  field.elements.push(createElement("span", { className: "unit" }, key.unit));
  const slider = createElement("input", { type: "range", max: SLIDER_STEPS, step: 5, ariaLabel: key.name });
  const scale = createScale(key);
  const readSlider = () => `${scale.toValue(slider.valueAsNumber)}`;
  return addPicker(field, slider, readSlider, (value) => (slider.value = scale.toStep(Number(value))), setValue);
}

function createColorField(key, setValue) {
  const picker = createElement("input", { type: "color", ariaLabel: key.name });
  const writePicker = (value) => (picker.value = convertToHex(value));
  return addPicker(createTextField(key, setValue), picker, () => picker.value, writePicker, setValue);
}

function createChoiceField(key, setValue) {
  const select = createElement("select", {}, ...key.syntax.split("|").map((choice) => createOption(choice)));
  select.onchange = () => setValue(select.value, true);
  return { elements: [select], showValue: (value) => (select.value = value) };
}

function createChoicesField(key, setValue) {
  const buttons = key.syntax.split("|").map((choice) => createElement("button", { value: choice }, choice));
  for (const button of buttons) {
    button.onclick = () => {
      const chosen = buttons.filter((other) => (other.ariaPressed === "true") !== (other === button));
      setValue(chosen.map((other) => other.value).join(",") || null, true);
    };
  }
  const showValue = (value) => {
    for (const button of buttons) button.ariaPressed = value.split(/\s*,\s*/).includes(button.value);
  };
  return { elements: buttons, showValue };
}

const FIELD_FACTORIES = {
  number: createNumberField,
  color: createColorField,
  choice: createChoiceField,
  choices: createChoicesField,
};

/**
 * Returns the row that edits the setting `name`, whose descriptor is `key`. It calls setValue(text, isFinal), with null
 * for the default. Its showValue(text) takes undefined for the default.
 */
export function createControl(key, name, setValue) {
  const field = (FIELD_FACTORIES[key.kind] ?? createTextField)(key, setValue);
  const id = `control-${++controlCount}`;
  const hasRange = key.kind === "number" || key.kind === "integer";
  const help = `${key.help}.${hasRange ? ` ${key.min} to ${key.max}.` : ""}`;
  const helpLine = createElement("div", { className: "help" }, help);
  const [prefix, ...selector] = name.split(/(?<=\.)/);
  const label = createElement("label", {}, prefix, createElement("wbr"), ...selector);
  if (key.kind !== "choices") Object.assign(field.elements[0], { id: (label.htmlFor = id) });
  label.onclick = () => helpLine.classList.toggle("shown");
  const reset = createElement("button", { className: "reset", title: "Reset", ariaLabel: `Reset ${name}` }, "×");
  reset.onclick = () => setValue(null, true);
  const fields = createElement("div", { className: `fields ${key.kind}`, role: "group", ariaLabel: name });
  fields.append(...field.elements);
  const element = createElement("div", { className: "control", title: help }, label, fields, reset, helpLine);
  element.dataset.key = name;
  const showValue = (value) => {
    element.classList.toggle("given", value !== undefined);
    field.showValue(value ?? key.default);
  };
  return { element, showValue };
}
