// One enrolled user, with their interaction structure.

import { read, request } from "../api/http.js";
import { h } from "../dom.js";
import { confirmed } from "../parts/dialogs.js";
import { plainPicture } from "../parts/eye.js";
import { action, eventually } from "../parts/feedback.js";
import { facts, heading, row, table } from "../parts/figures.js";
import { figure, moment, whole } from "../words.js";

const LISTED = 12;
const CAPTION = "The cliques that set this eye apart, zone by zone";

const userPath = (user) => `/users/${encodeURIComponent(user)}`;

export async function userView({ id, signal }) {
  const { user, images, cliques, created_at, updated_at } = await read(userPath(id), { signal });
  const drawing = request(`${userPath(user)}?format=png`, { signal })
    .then((response) => plainPicture(response, CAPTION))
    .then((shown) => h("figure", shown, h("figcaption", CAPTION)));
  const pairs = [
    ["Images", whole(images)],
    ["Cliques", whole(cliques.length)],
    ["Enrolled", moment(created_at)],
    ["Last changed", moment(updated_at)],
  ];
  const line = ({ zone, offset: [down, across], strength }) =>
    row(`Zone ${zone}: ${down} down, ${across} across`, figure(strength));
  const strongest = table(
    ["Strongest cliques", "Strength"],
    h("tbody", cliques.slice(0, LISTED).map(line)),
  );
  const structure = h(
    "div.structures",
    eventually(h("section.stage"), drawing),
    h("div", strongest),
  );
  return h(
    "div",
    heading(
      user,
      "An enrolled user.",
      userRemoval(user, () => (location.hash = "#/users")),
    ),
    h("div.stack", facts(pairs), structure),
  );
}

/** The button that deletes a user. */
export function userRemoval(user, then, style) {
  const consequence = `All that was enrolled for ${user} is erased, with the jobs that name them.`;
  const remove = async () => {
    if (!(await confirmed("Delete this user?", consequence, "Delete"))) return;
    await request(userPath(user), { method: "DELETE" });
    then();
  };
  return action("Delete", remove, style);
}
