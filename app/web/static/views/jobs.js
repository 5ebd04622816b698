// The owner's jobs, newest first. Open ones are kept up to date.

import { pause, read } from "../api/http.js";
import { isOpen } from "../api/jobs.js";
import { jobFilter } from "../api/schema.js";
import { isScratch } from "../api/scratch.js";
import { fill, h } from "../dom.js";
import { field, selectControl } from "../forms/fields.js";
import { eventually, nothingYet } from "../parts/feedback.js";
import { badge, heading, row } from "../parts/figures.js";
import { listing } from "../parts/listing.js";
import { share } from "../parts/progress.js";
import { removal, subject, title } from "../parts/summary.js";
import { successiveSignals } from "../signals.js";
import { label, moment, shortId } from "../words.js";

const COLUMNS = ["Job", "What", "Started", "Status", h("span.unseen", "Actions")];
const REFRESH_MILLISECONDS = 1500;

export async function jobsView({ signal }) {
  const [filters, place] = [{}, h("div")];
  const nextList = successiveSignals(signal);

  async function filter(name) {
    const options = [["", "Any"], ...(await jobFilter(name)).map((each) => [each, label(each)])];
    return field(name, {}, filters, { control: selectControl(options) });
  }

  function list() {
    const shown = nextList();
    const empty = Object.values(filters).some(Boolean)
      ? nothingYet("No such jobs", "Try a wider filter.")
      : nothingYet(
          "No jobs yet",
          h("a", { href: "#/design" }, "Design a database"),
          " to start one.",
        );
    const rowOf = (job, remove) => !isScratch(job) && jobRow(job, remove, shown);
    return listing("/jobs", filters, { columns: COLUMNS, rowOf, empty, signal: shown });
  }

  const oninput = () => fill(place, eventually(h("div"), list()));
  const choices = h("div.pair", { oninput }, await filter("kind"), await filter("status"));
  fill(place, await list());
  return h("div", heading("Jobs", "What you have started, newest first.", choices), place);
}

function jobRow(job, remove, signal) {
  const name = h("a", { href: `#/jobs/${job.id}` }, title(job), " ", h("span.id", shortId(job.id)));
  const element = row(name, "", moment(job.created_at), "", "");
  const [, what, , status, button] = element.cells;

  function show(now) {
    if (!now) return remove(element);
    const running = now.status === "running";
    fill(what, subject(now), now.error && h("p.fault", now.error.detail));
    fill(
      status,
      badge(now.status),
      running && h("span.number", ` ${Math.floor(100 * share(now))}%`),
    );
    if (!button.firstChild || isOpen(now) !== isOpen(job)) {
      const focused = button.contains(document.activeElement);
      fill(button, removal(now, show, "quiet"));
      if (focused) name.focus();
    }
    job = now;
  }

  // Short polls, as a browser has only six connections to hold long ones on.
  async function refresh() {
    while (isOpen(job)) {
      await pause(REFRESH_MILLISECONDS, signal);
      await read(job.links.self, { signal }).then(show, (error) => {
        if (!error.passing) throw error;
      });
    }
  }

  show(job);
  refresh().catch((error) => error.status === 404 && element.remove());
  return element;
}
