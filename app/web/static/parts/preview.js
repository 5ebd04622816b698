// The first few eyes of a spec, made again by a small job whenever the spec changes.

import { pause } from "../api/http.js";
import { withScratchJob } from "../api/scratch.js";
import { openTable } from "../api/table.js";
import { fill, h } from "../dom.js";
import { successiveSignals } from "../signals.js";
import { duration } from "../words.js";
import { eyePicture, stripPicture } from "./eye.js";
import { notice } from "./feedback.js";

const [IDENTITIES, SAMPLES] = [3, 2];
const SETTLE_MILLISECONDS = 90; // longer starts fewer jobs while a slider moves, and lags more

/** The eyes as `element`, a `status` line, and `show(spec)`. `onOutcome` gets a Problem or null. */
export function preview(leaving, onOutcome) {
  const blank = () =>
    h(
      "figure",
      Array.from({ length: SAMPLES }, () => h("div.blank")),
    );
  const eyes = h("div.preview", Array.from({ length: IDENTITIES }, blank));
  const fault = h("div");
  const status = h("p.status", { role: "status" });
  const nextPreview = successiveSignals(leaving);
  let latest = null;

  async function show(spec) {
    const small = {
      ...spec,
      identities: Math.min(spec.identities, IDENTITIES),
      samples: Math.min(spec.samples, SAMPLES),
      strips: true,
      label_maps: false,
    };
    if (latest === (latest = JSON.stringify(small))) return;
    const signal = nextPreview();
    const began = performance.now();
    eyes.ariaBusy = "true";
    status.textContent = "Drawing…";
    let figures, problem;
    try {
      await pause(SETTLE_MILLISECONDS, signal);
      figures = await withScratchJob("synthesize", small, signal, (job) => draw(job, signal));
    } catch (error) {
      problem = error;
    }
    if (signal.aborted) return;
    if (problem) latest = null;
    else fill(eyes, figures);
    eyes.ariaBusy = null;
    eyes.classList.toggle("outdated", Boolean(problem));
    fill(fault, problem && notice(problem));
    status.textContent = problem ? "" : `Drawn in ${duration((performance.now() - began) / 1000)}`;
    onOutcome(problem);
  }

  return { element: h("div.stack", fault, eyes), status, show };
}

/** A column for each identity: its samples, and the first one's strip. */
async function draw(job, signal) {
  const table = await openTable(job, "eyes.csv", signal);
  const { rows } = await table.after(table.start, IDENTITIES * SAMPLES);
  const column = async ([identity, samples]) => {
    const eyes = samples.map((row) => eyePicture(job, row, signal));
    const pictures = await Promise.all([...eyes, stripPicture(job, samples[0], signal)]);
    return h("figure", pictures, h("figcaption", identity));
  };
  return Promise.all(
    Array.from(
      Map.groupBy(rows, (row) => row.identity),
      column,
    ),
  );
}
