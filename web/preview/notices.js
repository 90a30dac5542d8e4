import { createElement, getElement } from "../shared/dom.js";
import { createMessage } from "./effect_panel.js";

const noticesByTopic = new Map();

/** Replaces the messages of `topic` over the image. Choosing one of a message's `actions` dismisses the topic. */
export function showNotices(topic, messages) {
  const previous = noticesByTopic.get(topic);
  const key = JSON.stringify(messages);
  if (key === previous?.key && messages.every(({ actions }) => !actions)) return;
  for (const element of previous?.elements ?? []) element.remove();
  const createButton = ([label, action]) => {
    const onclick = () => {
      showNotices(topic, []);
      action();
    };
    return createElement("button", { onclick }, label);
  };
  const elements = messages.map((message) => createMessage(message, ...Object.entries(message.actions ?? {}).map(createButton)));
  noticesByTopic.set(topic, { key, elements });
  getElement("notices").append(...elements);
}
