// Small jobs that the page starts for itself, such as previews. Each is deleted when it has served
// or is no longer wanted, when the tab closes, or after a crash at the next visit.

import { erase, start, succeeded } from "./jobs.js";

const NOTE = "collarette.scratch.";
const ABANDONED_MILLISECONDS = 5 * 60_000; // a younger one may be another tab's
const ours = new Set();

/** Run a job, and resolve to what `use(job)` makes of it before it is deleted. */
export async function withScratchJob(kind, fields, signal, use) {
  const job = await start(kind, fields); // never aborted, as its id would be lost
  ours.add(job.id);
  const note = () => localStorage.setItem(NOTE + job.id, Date.now());
  note();
  try {
    return await use(await succeeded(job, signal, note));
  } finally {
    discard(job.id);
  }
}

export const isScratch = (job) => ours.has(job.id) || NOTE + job.id in localStorage;

/** Delete the jobs that an earlier visit left. */
export function sweep() {
  for (const [name, time] of Object.entries(localStorage)) {
    const abandoned = name.startsWith(NOTE) && Date.now() - time > ABANDONED_MILLISECONDS;
    if (abandoned) discard(name.slice(NOTE.length));
  }
}

async function discard(id) {
  try {
    await erase(id, { keepalive: true });
  } catch (error) {
    if (error.status !== 404) return; // the note stays for `sweep`
  }
  ours.delete(id);
  localStorage.removeItem(NOTE + id);
}

addEventListener("pagehide", () => ours.forEach(discard));
