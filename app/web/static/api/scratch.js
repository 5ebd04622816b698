// Small jobs that the page starts for itself, such as previews. Each is deleted when it has served
// or is no longer wanted, or when the tab closes. A note of it lets the next visit finish that.

import { erase, start, succeeded } from "./jobs.js";

const NOTE = "collarette.scratch.";
const ABANDONED_MILLISECONDS = 5 * 60_000; // a younger one may be another tab's

/** This tab's notes. A note is `{ key, kind, fields, id, time }`, and has no id until the answer. */
const ours = new Set();

/** Run a job, and resolve to what `use(job)` makes of it before it is deleted. */
export async function withScratchJob(kind, fields, signal, use) {
  const key = NOTE + crypto.getRandomValues(new BigUint64Array(1));
  const note = { key, kind, fields: fields.files ? null : fields };
  ours.add(note);
  save(note);
  try {
    const job = await submit({ ...note, fields }); // never aborted, as its id would be lost
    note.id = job.id;
    save(note);
    return await use(await succeeded(job, signal, () => save(note)));
  } finally {
    discard(note);
  }
}

export const isScratch = (job) => saved().some((note) => note.id === job.id);

/** Delete the jobs that earlier visits left. */
export function sweep() {
  saved()
    .filter((note) => Date.now() - note.time > ABANDONED_MILLISECONDS)
    .forEach(discard);
}

const submit = ({ key, kind, fields }) =>
  start(kind, fields, { headers: { "Idempotency-Key": key } });

const save = (note, time = Date.now()) =>
  localStorage.setItem(note.key, JSON.stringify({ ...note, time }));

const saved = () =>
  Object.entries(localStorage).flatMap(([key, text]) =>
    key.startsWith(NOTE) ? JSON.parse(text) : [],
  );

async function discard(note) {
  const answered = ours.delete(note);
  try {
    // If the tab closed before the answer came, the same request names the same job.
    const id = note.id ?? (!answered && note.fields && (await submit(note)).id);
    if (id) await erase(id, { keepalive: true });
  } catch (error) {
    if (error.passing) return;
  }
  localStorage.removeItem(note.key);
}

addEventListener("pagehide", () => {
  for (const note of ours) {
    save(note, 0);
    if (note.id) discard(note);
  }
});
