// One job: its progress while it is open, and then its result.

import { read } from "../api/http.js";
import { follow, isOpen, jobPath } from "../api/jobs.js";
import { fill, h } from "../dom.js";
import { notice, nothingYet } from "../parts/feedback.js";
import { badge, heading } from "../parts/figures.js";
import { progressDial } from "../parts/progress.js";
import { result } from "../parts/results.js";
import {
  downloadButton,
  furtherUses,
  removal,
  reportButton,
  subject,
  title,
} from "../parts/summary.js";
import { duration, moment, shortId } from "../words.js";

export async function jobView({ id, signal }) {
  const job = await read(jobPath(id), { signal });
  const [head, body, dial] = [h("div"), h("div.stack"), progressDial()];
  let shown = null;

  function show(now) {
    if (isOpen(now)) dial.show(now);
    if (shown && (now.status === shown.status || !isOpen(shown))) return;
    shown = now;
    const took = !isOpen(now) && now.elapsed_seconds && `took ${duration(now.elapsed_seconds)}`;
    const about = [subject(now), moment(now.created_at), took].filter(Boolean).join(" · ");
    const removed = (left) => (left ? show(left) : (location.hash = "#/jobs"));
    const name = [title(now), " ", h("span.id", shortId(now.id))];
    fill(head, heading(name, [badge(now.status), " ", about], actions(now), removal(now, removed)));
    fill(body, isOpen(now) ? dial.element : outcome(now, signal));
  }

  show(job);
  follow(job, signal, show).then(show, (error) => fill(body, notice(error)));
  return h("div", head, body);
}

function actions(job) {
  if (job.status !== "succeeded") return null;
  if (job.kind === "validate") return [reportButton(job, "primary"), downloadButton(job)];
  return [downloadButton(job, "primary"), furtherUses(job)];
}

function outcome(job, signal) {
  if (job.status === "succeeded") return result(job, signal);
  if (job.error) return notice(new Error(job.error.detail));
  return nothingYet("This job was cancelled", "What it had made has been erased.");
}
