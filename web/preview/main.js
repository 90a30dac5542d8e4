import { bindShortcuts, copyText, createOption, getElement } from "../shared/dom.js";
import { callServer } from "./api.js";
import { EffectPanel } from "./effect_panel.js";
import { LookHistory } from "./history.js";
import { LookFiles } from "./look_files.js";
import { showNotices } from "./notices.js";
import { showPickedLabels } from "./pick_panel.js";
import { PreviewScreen } from "./screen.js";

const job = await callServer("job");
showNotices("job", job.messages);

// The look file may have been saved or edited since the command started.
const startFile = job.files.findLast(({ isStart }) => isStart);
const startLook = (job.isLookEdited ? null : startFile?.look) ?? job.look;
const looks = new LookHistory(startLook);
const panel = new EffectPanel(getElement("effects"), job.definitions, editLook);
const preview = new PreviewScreen(job, { getLook: () => looks.look, onReply: showReply, onClick: pickPixel });
const files = new LookFiles(job, startFile?.look ?? startLook, {
  getRequest: () => ({ look: looks.look, frame: preview.frameIndex }),
  replaceLook,
  showState,
  showNotices,
});
let pickedLabels = null;
let command = "";

function showState() {
  panel.showLook(looks.look);
  const effect = looks.look[panel.openIndex];
  showPickedLabels(getElement("picked"), pickedLabels, {
    effect,
    keys: effect ? panel.listKeys(effect) : [],
    editSettings: (change) => editLook((look) => change(look[panel.openIndex].settings)),
    onClose: forgetPick,
  });
  getElement("undo").disabled = !looks.canUndo;
  getElement("redo").disabled = !looks.canRedo;
  getElement("save").classList.toggle("unsaved", files.hasUnsavedEdits);
  document.title = `${files.hasUnsavedEdits ? "• " : ""}${job.input} - exrink preview`;
}

function editLook(change, gesture = null, isFinal = true) {
  const previous = looks.look;
  looks.editLook(change, gesture);
  if (isFinal) looks.endGesture();
  if (looks.look !== previous) preview.redraw({ isDragging: !isFinal });
  showState();
}

function replaceLook(replacement) {
  editLook((look) => look.splice(0, look.length, ...replacement));
}

function moveInHistory(step) {
  looks.moveBy(step);
  preview.redraw();
  showState();
}

function showReply(reply) {
  command = reply.command ?? command;
  getElement("copy").disabled = !command;
  panel.showMessages(reply.messages);
  showNotices("draw", reply.messages.filter((message) => !("effect" in message)));
  const layers = getElement("layers");
  if (reply.layers && layers.dataset.names !== `${reply.layers}`) {
    layers.dataset.names = reply.layers;
    layers.replaceChildren(...reply.layers.map((name) => createOption(name)));
  }
}

async function pickPixel(pixel) {
  const reply = await callServer("pick", { ...pixel, frame: preview.frameIndex });
  showNotices("pick", reply.messages);
  pickedLabels = reply.labels;
  preview.viewer.markPixel(pixel);
  showState();
  getElement("picked").scrollIntoView({ block: "nearest" });
}

function forgetPick() {
  pickedLabels = null;
  preview.viewer.markPixel(null);
  showState();
}

/** Makes the select element `id` a menu of `items`, each with a `name` and a `summary`. */
function addMenu(id, title, items, onChoice) {
  const select = getElement(id);
  const options = items.map(({ name, summary }) => Object.assign(createOption(name), { title: summary }));
  select.append(createOption(title, ""), ...options);
  select.onchange = () => {
    onChoice(items[select.selectedIndex - 1]);
    select.value = "";
  };
}

function saveLook() {
  document.activeElement.blur(); // A text field commits its value.
  if (job.savePath) files.saveLook();
  else files.downloadLook();
}

const effectTypes = job.definitions.filter(({ summary }) => summary).map((item) => ({ ...item, name: item.type }));
addMenu("looks", "Start from…", job.looks, ({ look }) => replaceLook(look));
addMenu("add", "Add…", effectTypes, ({ type }) => {
  panel.openIndex = looks.look.length;
  editLook((look) => look.push({ type, muted: false, comments: [], settings: {} }));
});
getElement("input").textContent = job.input;
getElement("undo").onclick = () => moveInHistory(-1);
getElement("redo").onclick = () => moveInHistory(1);
getElement("copy").onclick = () => copyText(command, getElement("copy"));
getElement("download").onclick = () => files.downloadLook();
getElement("help").onclick = () => getElement("shortcuts").showModal();
Object.assign(getElement("save"), { onclick: saveLook, hidden: !job.savePath, title: `${job.savePath} (Ctrl+S)` });
addEventListener("beforeunload", (event) => files.hasUnsavedEdits && event.preventDefault());
bindShortcuts({
  ...preview.viewer.shortcuts,
  ...Object.fromEntries([...getElement("views").children].map(({ id }, index) => [index + 1, () => preview.setView(id)])),
  " ": () => preview.togglePlayback(),
  arrowleft: () => preview.showFrame(preview.frameIndex - 1),
  arrowright: () => preview.showFrame(preview.frameIndex + 1),
  m: () => editLook((look) => look.length > 0 && (look[panel.openIndex].muted = !look[panel.openIndex].muted)),
  escape: () => (getElement("shortcuts").open ? getElement("shortcuts").close() : forgetPick()),
  "?": () => getElement("shortcuts").showModal(),
  "ctrl+z": () => moveInHistory(-1),
  "ctrl+shift+z": () => moveInHistory(1),
  "ctrl+y": () => moveInHistory(1),
  "ctrl+s": saveLook,
});
showState();
preview.setView("result");
