// Modal dialogs. The browser keeps the focus inside, closes them on Escape and gives the focus back.

import { h, newId } from "../dom.js";

/** Show a dialog until it is closed or the view changes. Resolves to its return value. */
export function present(dialog) {
  const close = () => dialog.close();
  addEventListener("hashchange", close);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      removeEventListener("hashchange", close);
      dialog.remove();
      resolve(dialog.returnValue);
    }),
  );
}

/** A small form. Resolves to the value of the button that was pressed, or "". */
export function modal(title, ...children) {
  const id = newId();
  const form = h("form.stack", { method: "dialog" }, h("h2", { id }, title), children);
  return present(h("dialog", { "aria-labelledby": id }, form));
}

/** Ask before something that cannot be undone. */
export async function confirmed(question, consequence, verb) {
  const buttons = [
    h("button", { value: "" }, "Keep it"),
    h("button.danger", { value: "yes" }, verb),
  ];
  return (await modal(question, h("p", consequence), h("div.actions", buttons))) === "yes";
}
