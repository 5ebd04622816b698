// How far an open job has come, and the time that it still needs.

import { h, svg } from "../dom.js";
import { duration, whole } from "../words.js";

const FIBRES = 72;
const REMEMBERED_SECONDS = 30; // longer steadies the estimate; shorter follows a change of pace

export const share = ({ progress: { done, total } }) => (total ? done / total : 0);

/** The display as `element`, and `show(job)`. It is an iris whose fibres light up in turn. */
export function progressDial() {
  const fibres = Array.from({ length: FIBRES }, (_, at) =>
    svg("line", {
      y1: -25 - 2 * Math.sin(at * 2.4) - 2 * (at % 2),
      y2: -48,
      transform: `rotate(${(360 * at) / FIBRES})`,
    }),
  );
  const number = svg("text", { dy: "0.35em" });
  const named = { role: "progressbar", "aria-label": "Progress" };
  const dial = svg("svg.dial", { viewBox: "-50 -50 100 100", ...named }, fibres, number);
  const [left, counts] = [h("h2"), h("p.soft")];
  let seen = [];

  function show(job) {
    const { done, total } = job.progress;
    const now = { done, time: job.elapsed_seconds };
    // The pace counts from the first item done, as planning and compiling say nothing about it.
    if (done && done !== seen.at(-1)?.done) seen.push(now);
    seen = seen.filter(
      (each, at) => at >= seen.length - 2 || now.time - each.time < REMEMBERED_SECONDS,
    );
    const since = seen.length > 1 ? seen[0] : { done: 0, time: 0 };
    const seconds = ((total - done) * (now.time - since.time)) / (done - since.done);

    fibres.forEach((fibre, at) => fibre.classList.toggle("lit", at < FIBRES * share(job)));
    dial.ariaValueNow = Math.floor(100 * share(job));
    number.textContent = `${dial.ariaValueNow}%`;
    if (job.status === "queued") left.textContent = "Waiting for a worker";
    else if (!done) left.textContent = "Preparing";
    else left.textContent = done < total ? `About ${duration(seconds)} left` : "Finishing";
    counts.textContent = total
      ? `${whole(done)} of ${whole(total)}, after ${duration(now.time)}`
      : "";
  }

  return { element: h("div.progress", dial, h("div", left, counts)), show };
}
