// The switches for what is drawn over eyes. They hold for the whole page, by classes on its root.

import { h } from "../dom.js";

const LAYERS = { boundaries: "Boundaries", masks: "Masks", zoom: "Zoom" };
const shown = document.documentElement.classList;

/** The switches. `fixed` names layers that cannot be changed in these pictures. */
export function layerSwitches(fixed = []) {
  const toggle = (name) => {
    const on = shown.toggle(`show-${name}`);
    for (const each of document.querySelectorAll(`[data-layer=${name}]`)) each.ariaPressed = on;
  };
  const button = ([name, text]) => {
    const state = { "data-layer": name, "aria-pressed": String(shown.contains(`show-${name}`)) };
    return h("button.switch", { type: "button", ...state, onclick: () => toggle(name) }, text);
  };
  const free = Object.entries(LAYERS).filter(([name]) => !fixed.includes(name));
  return h("div.actions", { role: "group", "aria-label": "Layers" }, free.map(button));
}

/** What the colours mean. */
export function legend() {
  const keys = { pupil: "Pupil", limbus: "Limbus", lid: "Lids", clear: "Clear iris" };
  const entries = Object.entries({ ...keys, covered: "Lash or reflection" });
  return h(
    "ul.legend",
    entries.map(([name, text]) => h(`li.${name}`, text)),
  );
}
