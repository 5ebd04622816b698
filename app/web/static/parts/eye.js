// One row of eyes.csv as pictures: the eye under its boundaries and mask, and its strip.

import { member } from "../api/jobs.js";
import { decoded } from "../api/pictures.js";
import { svg } from "../dom.js";

const ZOOMED_RADII = 2.3; // the frame's shorter side, in iris radii
const LID_REACH = 1.2; // in iris radii, either side

/** The eye. A localize archive holds no image, so it shows the overlay or else the mask alone. */
export async function eyePicture(job, row, signal) {
  const drawn = job.kind === "synthesize" ? row.image : row.overlay;
  const [mask, image] = await Promise.all(
    [row.mask, drawn].map((path) => path && picture(job, path, signal)),
  );
  const { width, height } = mask;
  const scale = Math.max(Math.min(width, height) / (ZOOMED_RADII * row.iris_r), 1);
  const shift = (centre, side) =>
    Math.min(Math.max(side / 2 - scale * centre, side * (1 - scale)), 0);
  const zoom = `translate(${shift(row.iris_x, width)}px, ${shift(row.iris_y, height)}px) scale(${scale})`;
  return svg(
    "svg.eye",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": row.image },
    svg(
      "g.scene",
      { "--zoom": zoom },
      layer(image || mask),
      layer(mask, "mask"),
      !row.overlay && boundaries(row),
    ),
  );
}

/** The unwrapped iris. */
export async function stripPicture(job, row, signal) {
  const [strip, mask] = await Promise.all(
    [row.strip, row.strip_mask].map((path) => picture(job, path, signal)),
  );
  const viewBox = `0 0 ${strip.width} ${strip.height}`;
  const named = { role: "img", "aria-label": `Strip of ${row.image}` };
  return svg("svg.strip", { viewBox, ...named }, layer(strip), layer(mask, "mask"));
}

/** Any other picture, from its Response. */
export async function plainPicture(response, name) {
  const shown = await decoded(response);
  const viewBox = `0 0 ${shown.width} ${shown.height}`;
  return svg("svg.plain", { viewBox, role: "img", "aria-label": name }, layer(shown));
}

const picture = (job, path, signal) => member(job, path, { signal }).then(decoded);

const layer = ({ url, width, height }, name) =>
  svg("image", { href: url, width, height, class: name });

function boundaries(row) {
  const lids = ["upper_lid", "lower_lid"].filter((name) => row[`${name}_x`]);
  return svg(
    "g.boundaries",
    { transform: "translate(0.5 0.5)" }, // the origin is the centre of the first pixel
    lids.map((name) => lid(row, name)),
    ellipse(row, "iris", "limbus"),
    ellipse(row, "pupil", "pupil"),
  );
}

const numbers = (row, name, parts) => parts.map((part) => Number(row[`${name}_${part}`]));

function ellipse(row, name, style) {
  const [cx, cy, rx, ry, angle] = numbers(row, name, ["x", "y", "major", "minor", "angle"]);
  return svg(`ellipse.${style}`, { cx, cy, rx, ry, transform: `rotate(${angle} ${cx} ${cy})` });
}

/** A parabola is exactly a quadratic Bézier curve. */
function lid(row, name) {
  const [x, y, slope, curvature] = numbers(row, name, ["x", "y", "slope", "curvature"]);
  const [middle, reach] = [Number(row.iris_x), LID_REACH * row.iris_r];
  const height = (at) => y + (at - x) * (slope + curvature * (at - x));
  const [left, right] = [middle - reach, middle + reach].map((at) => `${at} ${height(at)}`);
  return svg("path.lid", {
    d: `M${left} Q${middle} ${height(middle) - curvature * reach ** 2} ${right}`,
  });
}
