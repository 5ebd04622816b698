// Drop in eye images: see what is found in them, then enrol, verify or identify them.

import { read } from "../api/http.js";
import { member, start, succeeded } from "../api/jobs.js";
import { withScratchJob } from "../api/scratch.js";
import { openTable } from "../api/table.js";
import { fill, h } from "../dom.js";
import { field, form, showFaults } from "../forms/fields.js";
import { dropzone } from "../parts/dropzone.js";
import { action, notice, nothingYet, whileBusy } from "../parts/feedback.js";
import { heading } from "../parts/figures.js";
import { progressDial } from "../parts/progress.js";
import { result } from "../parts/results.js";
import { downloadButton, furtherUses, removal } from "../parts/summary.js";
import { successiveSignals } from "../signals.js";
import { bytes, counted, percent } from "../words.js";

const USER = {
  type: "string",
  description: "Enrol and Verify need a name. Identify searches all.",
};
const OVERLAID_BYTES = 200e6; // past it overlays would fill the disk, and masks alone are shown

/** What was dropped last. It stays while the user visits other views. */
const held = { files: [], job: null, user: undefined };

export async function eyesView({ signal }) {
  const [found, answer, chosen] = [h("div.stack"), h("div.stack"), h("p.status")];
  answer.ariaLive = "polite";
  const nextFiles = successiveSignals();
  let replaced = nextFiles();
  const current = () => AbortSignal.any([signal, replaced]);

  /** Send the files, showing how far they have gone. Leaving the view does not stop that. */
  function send(kind, fields, place) {
    const line = h("p.status", "Sending…");
    fill(place, line);
    const onUpload = (share) =>
      (line.textContent = share < 1 ? `Sent ${percent(share)}` : "Working…");
    return start(kind, { files: held.files, ...fields }, { onUpload, signal: replaced });
  }

  function hold(files) {
    replaced = nextFiles();
    Object.assign(held, { files, job: null });
    fill(answer);
    showHeld();
  }

  async function showHeld() {
    const { files } = held;
    const [size, mine] = [files.reduce((sum, file) => sum + file.size, 0), current()];
    chosen.textContent = files.length ? `${counted(files.length, "file")}, ${bytes(size)}` : "";
    matching.disabled = !files.length;
    everyone.hidden = true;
    if (!files.length) return fill(found, invitation(hold, signal));
    try {
      fill(found, h("p.status", "Working…"));
      held.job ??= send("localize", { overlays: size < OVERLAID_BYTES }, found);
      const dial = progressDial();
      const latest = await read((await held.job).links.self, { signal: mine });
      const job = await succeeded(latest, mine, (open) => {
        dial.show(open);
        if (!dial.element.isConnected) fill(found, dial.element);
      });
      everyone.hidden = !job.result.labels.identities;
      const kept = h("p.soft", "These images are kept with their job until you delete it.");
      const uses = h(
        "div.actions",
        furtherUses(job),
        downloadButton(job),
        removal(job, () => hold([])),
      );
      fill(found, result(job, mine), h("footer.heading", kept, uses));
    } catch (error) {
      if (mine.aborted) return;
      if (error.status === 404) hold([]);
      else fill(found, notice(error));
    }
  }

  async function ask(kind, fields) {
    const mine = current();
    showFaults(controls);
    if ("user" in fields && !fields.user) {
      showFaults(controls, [{ field: "user", detail: "Type the user’s name first." }]);
      return controls.querySelector("input").focus();
    }
    try {
      fill(answer, result(await succeeded(await send(kind, fields, answer), mine), mine));
    } catch (error) {
      if (!mine.aborted) fill(answer, notice(error));
    }
  }

  const verify = h("button", "Verify");
  const everyone = action("Enrol every identity", () => ask("analyze", { enroll: true }));
  const matching = h(
    "fieldset.fields",
    h("legend", "Whose eye is it?"),
    field("user", USER, held),
    h(
      "div.actions",
      action("Enrol", () => ask("analyze", { user: held.user, pictures: 0 })),
      verify,
      action("Identify", () => ask("identify", {})),
      everyone,
    ),
  );
  const controls = form(
    () => whileBusy(verify, () => ask("verify", { user: held.user })),
    matching,
  );
  showHeld();
  return h(
    "div",
    heading("Look at eyes", "Boundaries, strip, quality and interaction map of your own images."),
    h("div.beside", h("div.stack", dropzone(hold, signal), chosen, controls, answer), found),
  );
}

function invitation(hold, signal) {
  const synthetic = async (job) => {
    const table = await openTable(job, "eyes.csv", signal);
    const [{ image }] = (await table.after(table.start, 1)).rows;
    return new File([await (await member(job, image, { signal })).blob()], "synthetic.png");
  };
  const spec = { identities: 1, samples: 1 };
  const attempt = async () => hold([await withScratchJob("synthesize", spec, signal, synthetic)]);
  const empty = nothingYet("No images yet", "A folder for each eye, or a labels.csv, labels them.");
  empty.append(action("Try a synthetic eye", attempt));
  return empty;
}
