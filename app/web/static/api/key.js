// The API key. It lasts as long as the tab, and is asked for when the service first wants one.

import { h } from "../dom.js";
import { modal } from "../parts/dialogs.js";

const STORED = "collarette.key";
let asking = null;

export const currentKey = () => sessionStorage.getItem(STORED);

/** Drop the key, and with it all that the page holds of its owner's. */
export function forgetKey() {
  sessionStorage.clear();
  location.reload();
}

/** Ask for a key, once for all who wait. Resolves to whether one was given. */
export function askForKey(refusal) {
  asking ??= ask(refusal).finally(() => (asking = null));
  return asking;
}

async function ask(refusal) {
  const input = h("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    title: "A key has no spaces or accents.",
    autocomplete: "off",
  });
  const answer = await modal(
    "This service needs a key",
    h("p", "Its operator has yours. It is kept in this tab until you close it."),
    currentKey() && h("p.notice", { role: "alert" }, refusal),
    h("label.field", "API key", input),
    h("div.actions", h("button.primary", { value: "use" }, "Use this key")),
  );
  if (answer) sessionStorage.setItem(STORED, input.value.trim());
  dispatchEvent(new Event("keychange"));
  return Boolean(answer);
}
