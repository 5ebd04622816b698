// The fields of a database's spec. Those that it does not know by name appear under "Output".

import { withoutDefaults } from "../api/schema.js";
import { h } from "../dom.js";
import { label } from "../words.js";
import { jobControl } from "./collections.js";
import { field, fields, fold } from "./fields.js";

/** A seed that any JSON client holds exactly. */
export const randomSeed = () => Number(crypto.getRandomValues(new BigUint64Array(1))[0] >> 16n);

/** The fields as `element`, and `spec()`, the request that they stand for. They edit `values`. */
export function specFields(schemas, values, sources) {
  const { identities, samples, seed, source, method, camera, difficulty, capture, ...rest } =
    schemas;
  const chosen = (name) => values[name] ?? schemas[name].default;
  const group = (name, title) => {
    values[name] ??= {};
    return fold(title, fields(schemas[name].properties, values[name], `${name}.`));
  };

  const ranges = group("capture", "Capture ranges");
  const methods = method.enum.filter((name) => name in schemas);
  const parameters = new Map(
    methods.map((name) => [name, group(name, `${label(name)} parameters`)]),
  );
  const output = Object.entries(rest).filter(([name]) => !parameters.has(name));
  const sourceField = field("source", { description: SOURCE }, values, {
    control: jobControl(sources, "None"),
  });
  const methodField = field("method", method, values);
  sourceField.addEventListener("input", () => {
    if (values.source && chosen("method") === method.default) {
      methodField.querySelector("[value=mrf]").click();
    }
  });

  const element = h(
    "div.fields",
    { oninput: arrange },
    h("div.pair", fields({ identities, samples }, values)),
    fields({ camera, difficulty }, values),
    ranges,
    methodField,
    [...parameters.values()],
    sourceField,
    field("seed", seed, values),
    fold("Output", fields(Object.fromEntries(output), values)),
  );

  const coherent = () =>
    (values.mrf.search ?? schemas.mrf.properties.search.default) === "coherent";

  /** Show only what applies. */
  function arrange() {
    for (const [name, folded] of parameters) {
      folded.hidden = folded.querySelector("fieldset").disabled = name !== chosen("method");
    }
    for (const each of parameters.get("mrf").querySelectorAll(".field:not(:first-child)")) {
      each.hidden = coherent();
      for (const input of each.querySelectorAll("input, select")) input.disabled = each.hidden;
    }
    for (const [name, presets] of Object.entries(capture["x-presets"])) {
      const range = ranges.querySelector(`[data-field="capture.${name}"] .range`);
      range.setPreset(presets[chosen("difficulty")]);
    }
  }

  function spec() {
    const applying = { ...values, mrf: coherent() ? {} : values.mrf };
    for (const name of methods) if (name !== chosen("method")) delete applying[name];
    const stated = ["identities", "samples", "method"].map((name) => [name, chosen(name)]);
    return { ...Object.fromEntries(stated), ...withoutDefaults(applying, schemas) };
  }

  arrange();
  return { element, spec };
}

const SOURCE = "Real eyes to learn from. Images that you drop in under Eyes are listed here.";
