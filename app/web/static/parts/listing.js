// A table of what a cursor-paged path lists, with a button for more.

import { read, withQuery } from "../api/http.js";
import { fill, h } from "../dom.js";
import { action } from "./feedback.js";
import { table } from "./figures.js";

const PAGE = 25;

/** `rowOf(item, remove)` makes an item's row, or nothing. `empty` stands in for no rows. */
export async function listing(path, query, { columns, rowOf, empty, signal }) {
  const [body, element] = [h("tbody"), h("div.stack", { tabindex: -1 })];
  const rows = table(columns, body);
  const more = h("div.actions", action("Show more", load));
  let cursor = null;

  async function load() {
    const page = await read(withQuery(path, { ...query, limit: PAGE, cursor }), { signal });
    cursor = page.next_cursor;
    const added = page.items.map((item) => rowOf(item, remove)).filter(Boolean);
    const asked = more.contains(document.activeElement);
    body.append(...added);
    arrange();
    if (asked) added[0]?.querySelector("a").focus();
  }

  function remove(row) {
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    row.remove();
    arrange();
    (neighbour?.querySelector("button") ?? element).focus();
  }

  const arrange = () => fill(element, body.rows.length || cursor ? rows : empty, cursor && more);

  await load();
  return element;
}
