// The control for a [low, high] range: two thumbs on one track, and the two numbers.
// It follows a preset, which it is told of by `setPreset`, until the user moves it.

import { h } from "../dom.js";

const ENDS = ["low", "high"];
const STEPS = 100; // at least, across the track

export const rangeControl =
  ({ minimum: min, maximum: max }, title) =>
  (id, own, set) => {
    const step = Number(`1e${Math.floor(Math.log10((max - min) / STEPS))}`);
    let preset = [min, max];

    const inputs = (type, more) =>
      ENDS.map((end, at) =>
        h("input", {
          type,
          min,
          max,
          ...more(end, at),
          oninput: (event) => move(at, event.target),
        }),
      );
    const thumbs = inputs("range", (end) => ({ step, "aria-label": `${title}, ${end}` }));
    const numbers = inputs("number", (end, at) => ({
      id: at ? null : id,
      step: "any",
      required: true,
      "aria-label": `${title}, ${end} value`,
    }));
    const reset = h(
      "button.quiet",
      { type: "button", "aria-label": `Reset ${title}`, onclick: followPreset },
      "Reset",
    );
    const element = h("div.range", reset, numbers[0], h("div.track", thumbs), numbers[1]);

    function move(at, input) {
      if (!input.validity.valid) return;
      const [low, high] = own ?? preset;
      const value = input.valueAsNumber;
      own = at ? [Math.min(low, value), value] : [value, Math.max(high, value)];
      set(own);
      draw(input);
    }

    function followPreset() {
      own = undefined;
      set(own);
      draw();
      thumbs[0].focus();
      element.dispatchEvent(new Event("input", { bubbles: true }));
    }

    function draw(inUse) {
      (own ?? preset).forEach((value, at) => {
        for (const input of [thumbs[at], numbers[at]]) if (input !== inUse) input.value = value;
        element.style.setProperty(`--${ENDS[at]}`, (value - min) / (max - min));
      });
      element.classList.toggle("own", Boolean(own));
      // Thumbs that meet at the top end can only be parted by the low one.
      element.classList.toggle("topped", (own ?? preset)[0] > (min + max) / 2);
      reset.hidden = !own;
    }

    element.setPreset = (range) => {
      if (range === preset) return;
      preset = range;
      draw();
    };
    draw();
    return element;
  };
