// The pictures of one image's interaction structure, from an analyze job.

import { member } from "../api/jobs.js";
import { h } from "../dom.js";
import { plainPicture } from "./eye.js";

const CAPTIONS = {
  map: "Interaction map: how strongly pixels at each offset depend on one another",
  cliques: "The clique families that were kept",
  curve: "Every family's strength, in order",
};

export async function structureFigures(job, structure, signal) {
  if (structure.status !== "ok") throw new Error(structure.status);
  const figure = async ([name, caption]) => {
    const shown = await plainPicture(await member(job, structure.files[name], { signal }), caption);
    return h("figure", shown, h("figcaption", caption));
  };
  return h("div.stack", await Promise.all(Object.entries(CAPTIONS).map(figure)));
}
