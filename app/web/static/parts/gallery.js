// The eyes of a synthesize or localize job, a page at a time.

import { openTable } from "../api/table.js";
import { fill, h } from "../dom.js";
import { successiveSignals } from "../signals.js";
import { sentence, whole } from "../words.js";
import { eyePicture } from "./eye.js";
import { action, eventually, report } from "./feedback.js";
import { fixedLayers, inspect, inspection } from "./inspector.js";
import { layerSwitches, legend } from "./layers.js";

const PAGE = 12;
const FEW = 3; // uploaded images that are shown in full straight away
const POSITIONS = 1000;

export async function gallery(job, signal) {
  const table = await openTable(job, "eyes.csv", signal);
  const first = await table.after(table.start, PAGE);
  const head = h("header", layerSwitches(fixedLayers(job)), legend());
  if (job.kind === "localize" && job.result.images <= FEW) {
    const full = (row) => h("article.stack", h("h2.name", row.image), inspection(job, row, signal));
    return h("section.stage", head, first.rows.map(full));
  }
  const sheet = h("ul.sheet");
  const nextPage = successiveSignals(signal);

  function show(rows) {
    const shown = nextPage();
    fill(
      sheet,
      rows.map((row, at) => tile(job, row, shown, () => inspect(job, rows, at))),
    );
  }

  show(first.rows);
  const paged = job.result.images > PAGE && pager(table, first, job.result.images, show);
  return h("section.stage", head, sheet, paged);
}

function tile(job, row, signal, onclick) {
  const frame = h("span.frame");
  if (row.status === "ok") eventually(frame, eyePicture(job, row, signal), h("span.blank"));
  else fill(frame, h("span.blank.refused", sentence(row.status)));
  const caption = job.kind === "synthesize" ? `${row.identity} · ${row.sample}` : row.image;
  const named = { type: "button", "aria-label": `Inspect ${caption}` };
  return h("li", h("button.tile", { ...named, onclick }, frame, h("span.name", caption)));
}

/** Rows are found by their bytes, so after a jump their numbers are known only roughly. */
function pager(table, page, total, show) {
  const span = table.end - table.start;
  let before = 0; // rows before this page, or NaN
  let turns = 0;

  async function turn(reading, countBefore) {
    const mine = ++turns;
    const read = await reading;
    if (mine !== turns) return;
    before = countBefore(read.rows.length);
    page = read;
    if (page.start === table.start) before = 0;
    if (page.end === table.end) before = total - page.rows.length;
    show(page.rows);
    describe();
  }

  async function near(offset) {
    const found = await table.after(offset, PAGE);
    return found.rows.length < PAGE ? table.before(table.end, PAGE) : found;
  }

  const previous = action("Previous", () =>
    turn(table.before(page.start, PAGE), (n) => before - n),
  );
  const next = action("Next", () =>
    turn(table.after(page.end, PAGE), () => before + page.rows.length),
  );
  const place = h("p.status", { role: "status" });
  const slider = h("input", {
    type: "range",
    max: POSITIONS,
    step: Math.ceil((POSITIONS * PAGE) / total / 2),
    "aria-label": "Place in the archive",
    onchange: () => {
      const last = Number(slider.value) + Number(slider.step) > POSITIONS;
      const offset = table.start + Math.floor(span * (last ? 1 : slider.value / POSITIONS));
      turn(near(offset), () => NaN).catch(report);
    },
  });

  function describe() {
    const share = (page.start - table.start) / span;
    const focused = document.activeElement;
    previous.disabled = page.start === table.start;
    next.disabled = page.end === table.end;
    if (focused.disabled) (focused === next ? previous : next).focus();
    if (focused !== slider) slider.value = POSITIONS * (next.disabled ? 1 : share);
    place.textContent = Number.isNaN(before)
      ? `Near ${whole(share * total + 1)} of ${whole(total)}`
      : `${whole(before + 1)}–${whole(before + page.rows.length)} of ${whole(total)}`;
  }

  describe();
  return h("nav.pager", { "aria-label": "Pages" }, previous, slider, place, next);
}
