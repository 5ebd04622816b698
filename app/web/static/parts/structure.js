// The pictures of one image's interaction structure.

import { member } from "../api/jobs.js";
import { withScratchJob } from "../api/scratch.js";
import { h } from "../dom.js";
import { plainPicture } from "./eye.js";

const CLEAR = 255;
const CAPTIONS = {
  map: "Interaction map: how strongly pixels at each offset depend on one another",
  cliques: "The clique families that were kept",
  curve: "The peak of every family’s histogram",
};

/** The figures of an analyze job. `names` are keys of the structure's `files`. */
export async function structureFigures(job, structure, signal, names = Object.keys(CAPTIONS)) {
  if (structure.status !== "ok") throw new Error(structure.status);
  const figure = async (name) => {
    const caption = CAPTIONS[name];
    const shown = await plainPicture(await member(job, structure.files[name], { signal }), caption);
    return h("figure", shown, h("figcaption", caption));
  };
  return h("div.stack", await Promise.all(names.map(figure)));
}

/** The map of one row of eyes.csv. A localize archive holds no image, so its strip is analyzed. */
export async function interactionMap(job, row, signal) {
  const file = async (path) => (await member(job, path, { signal })).blob();
  const blob =
    job.kind === "synthesize"
      ? await file(row.image)
      : await blackedOut(await file(row.strip), await file(row.strip_mask));
  return withScratchJob("analyze", { files: [new File([blob], "eye.png")] }, signal, (analysis) =>
    structureFigures(analysis, analysis.result.structures[0], signal, ["map"]),
  );
}

/** A strip with all but the clear iris black, which is how the analysis is told of a mask. */
async function blackedOut(stripFile, maskFile) {
  const bitmaps = await Promise.all([stripFile, maskFile].map((file) => createImageBitmap(file)));
  const { width, height } = bitmaps[0];
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  const [strip, mask] = bitmaps.map((bitmap) => {
    context.drawImage(bitmap, 0, 0);
    return context.getImageData(0, 0, width, height);
  });
  strip.data.set(strip.data.map((value, at) => (mask.data[at] === CLEAR ? value : 0)));
  context.putImageData(strip, 0, 0);
  return context.canvas.convertToBlob();
}
