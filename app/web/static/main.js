// Shows the view that the address names. A view is `async (visit) => Element`, and `visit` holds
// `id` (the address's second part), `query`, and a `signal` that aborts when the user leaves.

import { sweep } from "./api/scratch.js";
import { h } from "./dom.js";
import { clearToast, notice } from "./parts/feedback.js";
import { startMasthead } from "./parts/masthead.js";
import { successiveSignals } from "./signals.js";
import { designView } from "./views/design.js";
import { eyesView } from "./views/eyes.js";
import { jobView } from "./views/job.js";
import { jobsView } from "./views/jobs.js";
import { userView } from "./views/user.js";
import { usersView } from "./views/users.js";
import { validateView } from "./views/validate.js";

const VIEWS = new Map([
  ["design", designView],
  ["eyes", eyesView],
  ["validate", validateView],
  ["jobs", (visit) => (visit.id ? jobView : jobsView)(visit)],
  ["users", (visit) => (visit.id ? userView : usersView)(visit)],
]);

const main = document.querySelector("main");
const nextVisit = successiveSignals();

async function show() {
  const signal = nextVisit();
  const [path, query] = location.hash.slice(2).split("?");
  const [name, id = ""] = (path || "design").split("/");
  for (const link of document.querySelectorAll(".masthead nav a")) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  }
  clearToast();
  let view;
  try {
    if (!VIEWS.has(name)) throw new Error("There is no such page.");
    const visit = { id: decodeURIComponent(id), query: new URLSearchParams(query), signal };
    view = await VIEWS.get(name)(visit);
  } catch (error) {
    view = h("section.narrow", h("h1", "This cannot be shown"), notice(error));
  }
  if (signal.aborted) return;
  main.replaceChildren(view);
  document.title = `${view.querySelector("h1").textContent} · Collarette`;
}

addEventListener("hashchange", async () => {
  await show();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
});
// A browser would leave the page to show a file that is dropped beside the target.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

startMasthead();
await show();
sweep();
