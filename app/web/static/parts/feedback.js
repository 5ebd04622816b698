// How the page says that it is busy, or that something went wrong.

import { fill, h } from "../dom.js";
import { sentence } from "../words.js";

const toast = document.querySelector("#toast");

const wasAborted = (error) => error.name === "AbortError";

/** An error in words, to put in place of what could not be made. */
export const notice = (error) =>
  wasAborted(error) ? null : h("p.notice", { role: "alert" }, sentence(error.message));

export const clearToast = () => fill(toast);

/** Say why an action failed, until the user dismisses it or tries another. */
export function report(error) {
  if (wasAborted(error)) return;
  const dismiss = h("button.quiet", { type: "button", onclick: clearToast }, "Dismiss");
  fill(toast, h("p.notice", h("span", sentence(error.message)), dismiss));
}

/** Do a button's work, once at a time. The button is not disabled, which would cost it the focus. */
export async function whileBusy(button, work) {
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  clearToast();
  try {
    await work();
  } catch (error) {
    report(error);
  } finally {
    button.ariaDisabled = null;
  }
}

/** A button whose work may take time, or fail. `style` is a class such as "primary". */
export function action(text, work, style = "") {
  const onclick = () => whileBusy(button, work);
  const button = h("button", { type: "button", class: style, onclick }, text);
  return button;
}

/** Fill an element with `waiting`, and then with what a promise gives or with why it failed. */
export function eventually(element, promise, waiting = null) {
  fill(element, waiting).ariaBusy = "true";
  promise.catch(notice).then((content) => (fill(element, content).ariaBusy = null));
  return element;
}

/** What stands where there is nothing to list yet. */
export const nothingYet = (title, ...advice) => h("div.empty", h("h2", title), h("p", advice));
