// The small pieces that views are set from.

import { h } from "../dom.js";
import { label } from "../words.js";

/** A view's title, a line about it, and its actions. */
export const heading = (title, about, ...actions) =>
  h("header.heading", h("div", h("h1", title), h("p.soft", about)), h("div.actions", actions));

/** Pairs of a name and a value. A pair without a value is left out. */
export function facts(pairs, style = "facts") {
  const given = pairs.filter(([, value]) => value || value === 0);
  return h(
    `dl.${style}`,
    given.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

/** A job's or a check's status. */
export const badge = (status) => h("span.badge", { "data-status": status }, label(status));

/** An answer in a word, with its reason. `status` is "pass" or "fail". */
export const verdict = (status, title, reason) =>
  h("div.verdict", { "data-status": status }, h("h2", title), h("p", reason));

/** A row of a table. */
export const row = (...cells) =>
  h(
    "tr",
    cells.map((cell) => h("td", cell)),
  );

/** A table whose rows wrap on a narrow screen. `body` is a tbody. */
export const table = (columns, body) =>
  h(
    "table",
    h(
      "thead",
      h(
        "tr",
        columns.map((name) => h("th", { scope: "col" }, name)),
      ),
    ),
    body,
  );

export const userLink = (user) => h("a", { href: `#/users/${encodeURIComponent(user)}` }, user);
