// The owner's enrolled users.

import { h } from "../dom.js";
import { field, form } from "../forms/fields.js";
import { nothingYet } from "../parts/feedback.js";
import { heading, row, userLink } from "../parts/figures.js";
import { listing } from "../parts/listing.js";
import { counted, moment } from "../words.js";
import { userRemoval } from "./user.js";

const COLUMNS = ["User", "Enrolled from", "Last changed", h("span.unseen", "Actions")];

export async function usersView({ signal }) {
  const empty = nothingYet(
    "Nobody is enrolled",
    h("a", { href: "#/eyes" }, "Drop in an eye"),
    " and enrol it.",
  );
  const rowOf = ({ user, images, updated_at }, remove) => {
    const removal = userRemoval(user, () => remove(element), "quiet");
    const element = row(userLink(user), counted(images, "image"), moment(updated_at), removal);
    return element;
  };
  const sought = {};
  const find = form(
    () => sought.user && userLink(sought.user).click(),
    h(
      "div.find",
      field("user", { type: "string" }, sought, { title: "Name" }),
      h("button", "Open"),
    ),
  );
  return h(
    "div",
    heading("Users", "Eyes that can be verified and identified.", find),
    await listing("/users", {}, { columns: COLUMNS, rowOf, empty, signal }),
  );
}
