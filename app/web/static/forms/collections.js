// The control that names an earlier job, as a source, a database or a reference.

import { read, withQuery } from "../api/http.js";
import { isScratch } from "../api/scratch.js";
import { subject } from "../parts/summary.js";
import { moment, shortId } from "../words.js";
import { selectControl } from "./fields.js";

const LISTED = 100; // of each kind; an older job is named from its own page

/** The latest jobs of a kind that succeeded. */
export async function finishedJobs(kind, signal) {
  const query = { kind, status: "succeeded", limit: LISTED };
  const { items } = await read(withQuery("/jobs", query), { signal });
  return items.filter((job) => !isScratch(job));
}

/** A choice among jobs. `none` is the text for choosing none. */
export const jobControl = (jobs, none) => (id, value, set) => {
  const text = (job) => `${subject(job)} · ${moment(job.created_at)} · ${shortId(job.id)}`;
  const options = new Map([["", none], ...jobs.map((job) => [job.id, text(job)])]);
  if (value && !options.has(value)) options.set(value, `Job ${shortId(value)}`);
  return selectControl([...options])(id, value, set);
};
