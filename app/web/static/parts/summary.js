// A job in a few words, and what can be done with it.

import { cancel, erase, isOpen, sign } from "../api/jobs.js";
import { h } from "../dom.js";
import { counted, label, shortId, whole } from "../words.js";
import { confirmed } from "./dialogs.js";
import { action } from "./feedback.js";

const TITLES = {
  synthesize: "Database",
  localize: "Localized eyes",
  analyze: "Analysis",
  validate: "Validation",
  verify: "Verification",
  identify: "Identification",
};

const images = ({ result, progress }) => {
  const count = result?.images?.length ?? result?.images ?? progress.total;
  return count ? counted(count, "image") : "Uploaded images";
};

const SUBJECTS = {
  synthesize: ({ request: { identities, samples, method, camera, difficulty } }) =>
    `${counted(identities, "eye")} × ${whole(samples)}, ${method}, ${camera}, ${difficulty}`,
  localize: (job) => images(job) + (job.result ? `, from ${job.result.eyes[0].image}` : ""),
  analyze: (job) => images(job) + (job.request.user ? `, for ${job.request.user}` : ""),
  validate: ({ request: { database, reference } }) =>
    `Of ${shortId(database)}${reference ? `, against ${shortId(reference)}` : ""}`,
  verify: (job) => `${images(job)}, as ${job.request.user}`,
};

export const title = (job) => TITLES[job.kind] ?? label(job.kind);

/** What a job is about. */
export const subject = (job) => (SUBJECTS[job.kind] ?? images)(job);

/** The button that cancels an open job or deletes an ended one. `then(job)` gets null if it is gone. */
export function removal(job, then, style = "") {
  const what = `${title(job)} ${shortId(job.id)}: ${subject(job)}.`;
  const stop = async () => {
    const asked = [
      "Cancel this job?",
      `${what} What it has made so far is erased.`,
      "Cancel the job",
    ];
    if (await confirmed(...asked)) then(await cancel(job));
  };
  const remove = async () => {
    if (!(await confirmed("Delete this job?", `${what} All its files are erased.`, "Delete")))
      return;
    await erase(job.id);
    then(null);
  };
  return isOpen(job) ? action("Cancel", stop, style) : action("Delete", remove, style);
}

/** The browser's own download needs a signed link, as it cannot send the key. */
export const downloadButton = (job, style) =>
  action(
    "Download",
    async () => h("a", { href: (await sign(job)).download, download: "" }).click(),
    style,
  );

export const reportButton = (job, style) =>
  action(
    "Open the report",
    async () => {
      const tab = open(); // now, while the click still allows it
      if (!tab) throw new Error("The browser blocked the new tab. Allow pop-ups for this page.");
      tab.opener = null;
      try {
        tab.location = new URL((await sign(job)).files.replace("{path}", "report.html"), location);
      } catch (error) {
        tab.close();
        throw error;
      }
    },
    style,
  );

/** Links that put a collection to further use. */
export function furtherUses(job) {
  const link = (text, href) => h("a.button", { href }, text);
  const real = job.kind === "localize" && job.result.ok > 0;
  const synthetic = job.kind === "synthesize";
  return [
    real && link("Use as a source", `#/design?source=${job.id}`),
    (real || synthetic) && link("Validate", `#/validate?database=${job.id}`),
    synthetic && link("Edit a copy", `#/design?like=${job.id}`),
  ];
}
