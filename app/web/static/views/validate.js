// Start a validation of a database, and find earlier ones.

import { start } from "../api/jobs.js";
import { fieldsOf, withoutDefaults } from "../api/schema.js";
import { h } from "../dom.js";
import { finishedJobs, jobControl } from "../forms/collections.js";
import { field, fields, fold, form, showFaults } from "../forms/fields.js";
import { curlPanel } from "../parts/curl.js";
import { nothingYet, whileBusy } from "../parts/feedback.js";
import { badge, heading, row, table } from "../parts/figures.js";
import { reportButton, subject } from "../parts/summary.js";
import { moment } from "../words.js";

const HELP = {
  database: "A database that you made, or eyes that you dropped in.",
  reference: "Real eyes to compare it with, and to search for leaks.",
  textures: "Dropped-in images of other things than irises.",
};

export async function validateView({ query, signal }) {
  const [schemas, made, uploaded, earlier] = await Promise.all([
    fieldsOf("validate"),
    ...["synthesize", "localize", "validate"].map((kind) => finishedJobs(kind, signal)),
  ]);
  const top = heading("Validate a database", "Whether real matchers behave on it as on real eyes.");
  const values = { database: query.get("database") ?? (made[0] ?? uploaded[0])?.id };
  if (!values.database) {
    const design = h("a", { href: "#/design" }, "Design a database");
    const eyes = h("a", { href: "#/eyes" }, "drop in eyes");
    return h("div", top, nothingYet("Nothing to validate yet", design, " or ", eyes, " first."));
  }
  const source = made.find((job) => job.id === values.database)?.request.source;
  values.reference = uploaded.find((job) => job.id === source)?.id;

  const pick = (name, jobs, none) =>
    field(name, { description: HELP[name] }, values, { control: jobControl(jobs, none) });
  const options = Object.fromEntries(Object.entries(schemas).filter(([name]) => !(name in HELP)));
  const submit = h("button.primary", "Validate");
  const controls = form(
    () => whileBusy(submit, validate),
    h(
      "div.fields",
      pick("database", [...made, ...uploaded], "Choose one"),
      pick("reference", [...uploaded, ...made], "None"),
      fold("Options", fields(options, values), pick("textures", uploaded, "Built in")),
    ),
    h("div.submit", submit),
  );

  async function validate() {
    const job = await start("validate", withoutDefaults(values, schemas)).catch((problem) => {
      showFaults(controls, problem.faults);
      throw problem;
    });
    location.hash = `#/jobs/${job.id}`;
  }

  const curl = curlPanel("validate");
  const update = () => curl.show(withoutDefaults(values, schemas));
  controls.addEventListener("input", update);
  update();
  return h("div", top, h("div.beside", controls, h("div.stack", reports(earlier), curl.element)));
}

function reports(jobs) {
  if (!jobs.length) return nothingYet("No reports yet", "Finished validations are listed here.");
  const line = (job) => {
    const link = h("a", { href: `#/jobs/${job.id}` }, subject(job));
    return row(link, moment(job.created_at), badge(job.result.verdict), reportButton(job, "quiet"));
  };
  const columns = ["Validation", "Started", "Verdict", h("span.unseen", "Actions")];
  return table(columns, h("tbody", jobs.map(line)));
}
