// Everything about one eye: its picture, strip, quality, capture and interaction map.

import { fill, h, newId } from "../dom.js";
import { successiveSignals } from "../signals.js";
import { figure, label, sentence } from "../words.js";
import { present } from "./dialogs.js";
import { eyePicture, stripPicture } from "./eye.js";
import { eventually, notice } from "./feedback.js";
import { facts } from "./figures.js";
import { layerSwitches } from "./layers.js";
import { interactionMap } from "./structure.js";

/** ISO/IEC 29794-6: the range that each measure should be in, and the top of its scale. */
const QUALITY = {
  usable_area: { low: 70 },
  sharpness: {},
  iris_pupil_contrast: { low: 30 },
  iris_sclera_contrast: { low: 5 },
  dilation: { low: 20, high: 70 },
  concentricity: { low: 90 },
  pupil_circularity: {},
  margin: { low: 80 },
  grey_utilization: { low: 6, max: 8 },
};
const DRAWN = "capture_";

/** An overlay has its boundaries drawn in. */
export const fixedLayers = (job) => (job.request.overlays ? ["boundaries"] : []);

export function inspection(job, row, signal) {
  if (row.status !== "ok") return notice(new Error(row.status));
  const drawn = Object.keys(row).filter((name) => name.startsWith(DRAWN));
  const capture = drawn.map((name) => [label(name.slice(DRAWN.length)), figure(row[name])]);
  const circle = (name) => ["x", "y", "r"].map((part) => figure(row[`${name}_${part}`])).join(", ");
  const found = [
    ["Identity", row.identity],
    ["Side", sentence(row.side)],
    ["Pupil x, y, r", circle("pupil")],
    ["Iris x, y, r", circle("iris")],
    ["Confidence", row.confidence && figure(row.confidence)],
  ];
  return h(
    "div.inspection",
    h(
      "div.stack",
      eventually(h("div.frame"), eyePicture(job, row, signal), h("div.blank")),
      row.strip && eventually(h("div"), stripPicture(job, row, signal)),
      eventually(
        h("div"),
        interactionMap(job, row, signal),
        h("p.status", "Analyzing the texture…"),
      ),
    ),
    h(
      "div.stack",
      h(
        "section",
        h("h3.eyebrow", "Quality"),
        Object.entries(QUALITY).map((q) => meter(row, ...q)),
      ),
      h("section", h("h3.eyebrow", "Geometry"), facts(found, "readings")),
      drawn.length > 0 && h("section", h("h3.eyebrow", "Capture"), facts(capture, "readings")),
    ),
  );
}

/** Open one of some rows in a dialog. The arrow keys step through the others. */
export async function inspect(job, rows, at) {
  const [title, body] = [h("h2.name", { id: newId() }), h("div")];
  const nextImage = successiveSignals();

  function step(by) {
    at = (at + by + rows.length) % rows.length;
    title.textContent = rows[at].image;
    fill(body, inspection(job, rows[at], nextImage()));
  }

  const button = (text, onclick, more) => h("button", { type: "button", onclick, ...more }, text);
  const steps = h(
    "div.actions",
    button("←", () => step(-1), { "aria-label": "Previous image" }),
    button("→", () => step(1), { "aria-label": "Next image" }),
    button("Close", () => dialog.close(), { autofocus: true }),
  );
  const onkeydown = ({ key, altKey }) => {
    if (!altKey && /^Arrow(Left|Right)$/.test(key)) step(key === "ArrowLeft" ? -1 : 1);
  };
  const dialog = h(
    "dialog.stage",
    { "aria-labelledby": title.id, onkeydown },
    h("header", title, layerSwitches(fixedLayers(job)), steps),
    body,
  );
  step(0);
  await present(dialog);
  nextImage();
}

function meter(row, name, { low = 0, max = 100, high = max }) {
  const value = Number(row[name]);
  const poor = value < low || value > high;
  const wanted = high < max ? `${low} to ${high}` : `${low} or more`;
  return h(
    "div.meter",
    { "--value": value / max, "--low": low / max, "--high": high / max, "data-poor": poor },
    h("span", label(name), poor && h("small", ` wants ${wanted}`)),
    h("span.number", figure(value)),
  );
}
