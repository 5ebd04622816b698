// The requests' schemas, from /openapi.json. Forms are built from them.

import { read } from "./http.js";

let openapi = null;

async function described() {
  openapi ??= await read("/openapi.json");
  return openapi;
}

/** The fields of the request that starts a kind of job, by name, with references followed. */
export async function fieldsOf(kind) {
  const { paths, components } = await described();
  const resolve = ({ $ref, ...own }) => {
    const schema = { ...components.schemas[$ref?.split("/").at(-1)], ...own };
    const fields = Object.entries(schema.properties ?? {});
    const resolved = Object.fromEntries(fields.map(([name, field]) => [name, resolve(field)]));
    return fields.length ? { ...schema, properties: resolved } : schema;
  };
  const [body] = Object.values(paths[`/${kind}`].post.requestBody.content);
  return resolve(body.schema).properties;
}

/** The values that a parameter of `GET /jobs` can take. */
export async function jobFilter(name) {
  const { parameters } = (await described()).paths["/jobs"].get;
  return alternatives(parameters.find((each) => each.name === name).schema)[0].enum;
}

/** What a field can be, apart from null. */
export const alternatives = (schema) =>
  (schema.anyOf ?? [schema]).filter(({ type }) => type !== "null");

/** A request less what the service would fill in by itself. */
export function withoutDefaults(values, fields) {
  const kept = {};
  for (const [name, value] of Object.entries(values)) {
    const field = fields[name];
    if (!field || value == null || value === field.default) continue;
    const inner = field.properties && withoutDefaults(value, field.properties);
    if (!inner || Object.keys(inner).length) kept[name] = inner ?? value;
  }
  return kept;
}
