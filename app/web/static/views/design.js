// Design a database: the spec, a preview that follows it, and the same request as curl.

import { read } from "../api/http.js";
import { jobPath, start } from "../api/jobs.js";
import { fieldsOf, withoutDefaults } from "../api/schema.js";
import { h } from "../dom.js";
import { finishedJobs } from "../forms/collections.js";
import { form, showFaults } from "../forms/fields.js";
import { randomSeed, specFields } from "../forms/spec.js";
import { curlPanel } from "../parts/curl.js";
import { action, whileBusy } from "../parts/feedback.js";
import { heading } from "../parts/figures.js";
import { layerSwitches } from "../parts/layers.js";
import { preview } from "../parts/preview.js";
import { counted } from "../words.js";

const DRAFT = "collarette.draft";

export async function designView({ query, signal }) {
  const [schemas, sources] = await Promise.all([
    fieldsOf("synthesize"),
    finishedJobs("localize", signal),
  ]);
  const draft = await openDraft(query, schemas, signal);
  const { values } = draft;
  const { element: fields, spec } = specFields(schemas, values, sources);
  const curl = curlPanel("synthesize");
  const eyes = preview(signal, (problem) => showFaults(controls, problem?.faults));
  const submit = h("button.primary");
  const controls = form(() => whileBusy(submit, make), fields, h("div.submit", submit));

  /** The preview is of the people who will be made, so the page draws a seed that is left out. */
  const request = () => ({ ...spec(), seed: values.seed ?? draft.drawnSeed });

  function update() {
    const asked = request();
    sessionStorage.setItem(DRAFT, JSON.stringify(draft));
    seedInput.placeholder = `${draft.drawnSeed} (drawn)`;
    submit.textContent = `Make ${counted(asked.identities * asked.samples, "image")}`;
    curl.show(asked);
    if (!controls.querySelector(":invalid")) eyes.show(asked);
  }

  function otherPeople() {
    draft.drawnSeed = randomSeed();
    seedInput.value = "";
    seedInput.dispatchEvent(new Event("input", { bubbles: true }));
  }

  async function make() {
    const job = await start("synthesize", request()).catch((problem) => {
      showFaults(controls, problem.faults);
      throw problem;
    });
    // The next database must not share these people by accident.
    sessionStorage.setItem(DRAFT, JSON.stringify({ values, drawnSeed: randomSeed() }));
    location.hash = `#/jobs/${job.id}`;
  }

  const seedInput = fields.querySelector("[data-field=seed] input");
  controls.addEventListener("input", update);
  update();

  const reset = action("Start afresh", () => {
    sessionStorage.removeItem(DRAFT);
    dispatchEvent(new Event("hashchange"));
  });
  const tools = h("div.actions", eyes.status, action("Other people", otherPeople));
  const head = h("header", layerSwitches(), tools);
  const stage = h("section.stage", { "aria-label": "Preview" }, head, eyes.element);
  return h(
    "div",
    heading("Design a database", "People who don’t exist, with exact ground truth.", reset),
    h("div.design", controls, h("div.aside.stack", stage, curl.element)),
  );
}

/** What the user left in this tab, changed as the address asks. */
async function openDraft(query, schemas, signal) {
  const draft = JSON.parse(sessionStorage.getItem(DRAFT)) ?? {
    values: {},
    drawnSeed: randomSeed(),
  };
  if (query.has("like")) {
    const { request } = await read(jobPath(query.get("like")), { signal });
    draft.values = withoutDefaults(request, schemas);
  }
  if (query.has("source"))
    Object.assign(draft.values, { source: query.get("source"), method: "mrf" });
  if (query.size) history.replaceState(null, "", "#/design");
  return draft;
}
