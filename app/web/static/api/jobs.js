// Starting, following and removing jobs, and reading their archives.

import { Problem, pause, read, request } from "./http.js";

const RETRY_MILLISECONDS = 2000;

export const isOpen = (job) => job.status === "queued" || job.status === "running";

export const jobPath = (id) => `/jobs/${encodeURIComponent(id)}`;

/** Start a job from JSON `fields`, or from `files` and form fields. */
export function start(kind, { files, ...fields }, options = {}) {
  if (!files) return read(`/${kind}`, { method: "POST", json: fields, ...options });
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  for (const file of files) body.append("files", file, file.webkitRelativePath || file.name);
  return read(`/${kind}`, { method: "POST", body, ...options });
}

/** The job once it has ended, however it ends. `onChange` sees it about once a second. */
export async function follow(job, signal, onChange = () => {}) {
  while (isOpen(job)) {
    onChange(job);
    try {
      job = await read(job.links.self, { headers: { Prefer: "wait=1" }, signal });
    } catch (error) {
      if (!error.passing) throw error;
      await pause(RETRY_MILLISECONDS, signal); // the job outlives a restart of the service
    }
  }
  return job;
}

/** As `follow`, but a job that does not succeed is a Problem. */
export async function succeeded(job, signal, onChange) {
  const ended = await follow(job, signal, onChange);
  if (ended.status === "succeeded") return ended;
  throw new Problem(ended.error ?? { detail: "The job was cancelled." });
}

export const cancel = (job) => read(job.links.cancel, { method: "POST" });

export const erase = (id, options) => request(jobPath(id), { method: "DELETE", ...options });

/** Links to the job's archive that need no key. */
export const sign = (job) => read(job.links.sign, { method: "POST" });

/** The Response for one file of the job's archive. */
export const member = (job, path, options) =>
  request(`${job.links.files}/${path.split("/").map(encodeURIComponent).join("/")}`, options);
