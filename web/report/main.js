import { bindShortcuts, copyText, createElement, createOption, getElement } from "../shared/dom.js";
import { LayerPanel } from "./layer_panel.js";

function parseEmbeddedData(id) {
  return JSON.parse(getElement(id)?.textContent ?? "[]");
}

const run = parseEmbeddedData("run");
const panel = new LayerPanel(run.heatColors);
const list = getElement("images");
let imageIndex = 0;
let views = [];

/** Shows the layer named `layer` if the image has it, and otherwise its first. */
async function showImage(index, layer) {
  const image = run.images[index];
  if (index !== imageIndex || views.length === 0) views = parseEmbeddedData(image.views);
  list.children[imageIndex].ariaSelected = false;
  imageIndex = index;
  const item = Object.assign(list.children[index], { ariaSelected: true });
  list.setAttribute("aria-activedescendant", item.id);
  list.scrollTop = Math.max(Math.min(list.scrollTop, item.offsetTop), item.offsetTop + item.offsetHeight - list.clientHeight);

  const view = views.find((other) => other.layer === layer) ?? views[0];
  const lines = view?.lines ?? image.lines;
  getElement("name").textContent = `${image.status}: ${image.name}`;
  const items = (lines.length > 0 ? lines : ["Every value is equal."]).map((line) => createElement("li", {}, line));
  getElement("lines").replaceChildren(...items);
  getElement("abridged").hidden = !image.abridged;
  for (const id of ["tools", "viewer", "values"]) getElement(id).hidden = !view;
  getElement("layer").replaceChildren(...views.map((other) => createOption(other.layer)));
  getElement("layer").selectedIndex = views.indexOf(view);
  history.replaceState(null, "", `#${new URLSearchParams({ image: image.name, ...(view && { layer: view.layer }) })}`);
  await panel.showView(view, [image.status !== "extra", image.status !== "missing"]);
}

function showLinkedImage() {
  const link = new URLSearchParams(location.hash.slice(1));
  showImage(Math.max(run.images.findIndex(({ name }) => name === link.get("image")), 0), link.get("layer"));
}

function listVisibleIndices() {
  return [...run.images.keys()].filter((index) => !list.children[index].hidden);
}

function stepThroughImages(step) {
  const indices = listVisibleIndices();
  const index = step > 0 ? indices.find((other) => other > imageIndex) : indices.findLast((other) => other < imageIndex);
  if (index !== undefined) showImage(index, getElement("layer").value);
}

/** Continues with the next layer, and then with the next image that differs. */
async function showNextDifference() {
  if (panel.showNextDifference()) return;
  const layer = views[getElement("layer").selectedIndex + 1]?.layer;
  const differing = listVisibleIndices().filter((index) => run.images[index].status === "different");
  const index = layer === undefined ? (differing.find((other) => other > imageIndex) ?? differing[0]) : imageIndex;
  if (index === undefined) return;
  await showImage(index, layer);
  panel.showNextDifference();
}

function selectNextOption(id) {
  const select = getElement(id);
  if (select.length === 0) return;
  select.selectedIndex = (select.selectedIndex + 1) % select.length;
  select.onchange();
}

for (const [index, { name, status }] of run.images.entries()) {
  const item = createElement("div", { id: `image-${index}`, role: "option" }, name);
  item.onclick = () => showImage(index, getElement("layer").value);
  item.dataset.status = status;
  list.append(item);
}
getElement("filter").oninput = () => {
  const query = getElement("filter").value.toLowerCase();
  for (const item of list.children) item.hidden = !`${item.dataset.status} ${item.textContent}`.toLowerCase().includes(query);
};
document.title = `exrink compare: ${run.summary}`;
getElement("summary").textContent = run.summary;
getElement("inputs").textContent = `${run.test} against ${run.golden}`;
getElement("accept").hidden = !run.acceptCommand;
getElement("accept-command").textContent = run.acceptCommand;
getElement("copy").onclick = () => copyText(run.acceptCommand, getElement("copy"));
getElement("layer").onchange = () => showImage(imageIndex, getElement("layer").value);
getElement("next").onclick = showNextDifference;
getElement("help").onclick = () => getElement("shortcuts").showModal();
addEventListener("hashchange", showLinkedImage);
bindShortcuts({
  ...panel.viewer.shortcuts,
  ...Object.fromEntries([...getElement("modes").children].map(({ id }, index) => [index + 1, () => panel.setMode(id)])),
  arrowdown: () => stepThroughImages(1),
  arrowup: () => stepThroughImages(-1),
  w: () => getElement("worst").click(),
  n: showNextDifference,
  l: () => selectNextOption("layer"),
  c: () => selectNextOption("channel"),
  "[": () => panel.changeExposure(-1),
  "]": () => panel.changeExposure(1),
  "?": () => getElement("shortcuts").showModal(),
});
showLinkedImage();
