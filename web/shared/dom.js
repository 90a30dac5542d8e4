export function getElement(id) {
  return document.getElementById(id);
}

/** Strings among `children` become text nodes. */
export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function createOption(text, value = text) {
  return createElement("option", { value }, text);
}

export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** Marks `chosen` as the pressed one of `buttons`. */
export function pressButton(buttons, chosen) {
  for (const button of buttons) button.ariaPressed = button === chosen;
}

/** Copies `text`, and says so on `button` for a moment. */
export async function copyText(text, button) {
  const label = (button.dataset.label ??= button.textContent);
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page that is served over plain HTTP, as CI artifacts often are, has no clipboard API.
    const area = createElement("textarea", { value: text });
    document.body.append(area);
    area.select();
    isCopied = document.execCommand("copy");
    area.remove();
  }
  button.textContent = isCopied ? "Copied" : "Cannot copy";
  setTimeout(() => (button.textContent = label), 1500);
}

/**
 * Calls `actions[name]` for a key press. A name is the lower-case key, after "ctrl+" and, for a letter with Ctrl or a
 * named key, "shift+". Only shortcuts with Ctrl apply while a field has the focus.
 */
export function bindShortcuts(actions) {
  document.addEventListener("keydown", (event) => {
    const hasControl = event.ctrlKey || event.metaKey;
    const hasShift = event.shiftKey && (hasControl || event.key.length > 1);
    const name = `${hasControl ? "ctrl+" : ""}${hasShift ? "shift+" : ""}${event.key.toLowerCase()}`;
    const isTyping = event.target.matches("select, input:not([type=range], [type=checkbox], [type=color])");
    const isOwnKey =
      (event.target.matches("[type=range]") && /^Arrow|^Page|^Home|^End/.test(event.key)) ||
      (event.target.matches("button, summary, [type=checkbox]") && event.key === " ");
    if (event.defaultPrevented || event.altKey || (!hasControl && (isTyping || isOwnKey))) return;
    if (!Object.hasOwn(actions, name)) return;
    event.preventDefault();
    actions[name]();
  });
}
