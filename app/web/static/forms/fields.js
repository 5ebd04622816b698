// A form's fields, each built from its JSON schema. They write what is entered into a plain object.

import { alternatives } from "../api/schema.js";
import { h, newId } from "../dom.js";
import { label, sentence } from "../words.js";
import { rangeControl } from "./range.js";

/**
 * The field `name`, which keeps `values[name]` up to date. Its form hears of that as an `input`
 * event. `control(id, value, set)` replaces the usual control.
 */
export function field(name, schema, values, { path = name, control, title = label(name) } = {}) {
  const id = newId();
  const build = control ?? controlFor(schema, title);
  const input = build(id, values[name] ?? schema.default, (value) => (values[name] = value));
  const described = input.matches("input, select") ? [input] : input.querySelectorAll("input");
  for (const each of described) each.setAttribute("aria-describedby", `${id}-help ${id}-fault`);
  return h(
    "div.field",
    { "data-field": path, oninput: checkTyped },
    h("label", { for: id, id: `${id}-label` }, title),
    input,
    h("p.help", { id: `${id}-help` }, prose(schema.description ?? "")),
    h("p.fault", { id: `${id}-fault`, "aria-live": "polite" }),
  );
}

/** A field for each of some schemas, by name. */
export const fields = (schemas, values, prefix = "") =>
  Object.entries(schemas).map(([name, schema]) =>
    field(name, schema, values, { path: prefix + name }),
  );

/** A part of a form that folds away. */
export const fold = (title, ...children) =>
  h("details.fold", h("summary", title), h("fieldset", { "aria-label": title }, children));

/** A form that calls `submit` once the browser finds nothing wrong with it. */
export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    const wrong = element.querySelector(":is(input, select):invalid");
    if (!wrong) return submit();
    mark(wrong.closest(".field"), wrong.validationMessage);
    wrong.focus();
  };
  const element = h("form", { novalidate: true, onsubmit }, children);
  return element;
}

/** Show a Problem's faults at the fields that they name, in place of earlier ones. */
export function showFaults(form, faults = []) {
  const all = [...form.querySelectorAll(".field")];
  for (const each of all) if (!each.querySelector(":invalid")) mark(each, "");
  for (const { field, detail } of faults) {
    const named = all.find((each) => `${field}.`.startsWith(`${each.dataset.field}.`));
    if (named) mark(named, sentence(detail));
  }
}

/** A list to choose from. `options` are pairs of value and text, and "" stands for no value. */
export const selectControl = (options) => (id, value, set) =>
  h(
    "select",
    { id, oninput: (event) => set(event.target.value || undefined) },
    options.map(([each, text]) => h("option", { value: each, selected: each === value }, text)),
  );

function controlFor(schema, title) {
  const [first, ...others] = alternatives(schema);
  if (others.length) return jsonControl;
  if (first.prefixItems) return rangeControl(first.prefixItems[0], title);
  if (first.enum) {
    const options = first.enum.map((value) => [value, label(value)]);
    return "default" in schema
      ? choiceControl(options)
      : selectControl([["", "Default"], ...options]);
  }
  if (first.type === "boolean") return switchControl;
  return first.type === "string" ? textControl : numberControl(first, schema.default);
}

const choiceControl = (options) => (id, value, set) =>
  h(
    "div.choices",
    { role: "radiogroup", "aria-labelledby": `${id}-label`, oninput: (e) => set(e.target.value) },
    options.map(([each, text]) =>
      h(
        "label",
        h("input", { type: "radio", name: id, value: each, checked: each === value }),
        text,
      ),
    ),
  );

const switchControl = (id, checked, set) =>
  h("input", { id, type: "checkbox", checked, oninput: (event) => set(event.target.checked) });

const textControl = (id, value, set) =>
  h("input", { id, value, type: "text", oninput: (e) => set(e.target.value.trim() || undefined) });

const numberControl = (schema, usual) => (id, value, set) =>
  h("input", {
    id,
    value,
    type: "number",
    min: schema.minimum ?? schema.exclusiveMinimum,
    max: schema.maximum ?? schema.exclusiveMaximum,
    step: schema.type === "integer" ? 1 : "any",
    placeholder: usual ?? "Default",
    oninput: ({ target: { value, valueAsNumber } }) => {
      if (value === "") set(undefined);
      else set(valueAsNumber > Number.MAX_SAFE_INTEGER ? value : valueAsNumber);
    },
  });

/** For a field of several shapes, such as a count or a list. */
const jsonControl = (id, value, set) =>
  h("input", {
    id,
    type: "text",
    value: JSON.stringify(value),
    placeholder: "Default",
    oninput: ({ target }) => {
      try {
        set(target.value.trim() ? JSON.parse(target.value) : undefined);
        target.setCustomValidity("");
      } catch {
        target.setCustomValidity("Write a number, or a list as JSON.");
      }
    },
  });

function checkTyped({ currentTarget }) {
  mark(currentTarget, currentTarget.querySelector(":invalid")?.validationMessage ?? "");
}

function mark(field, message) {
  field.querySelector(".fault").textContent = message;
  const folded = field.closest("details");
  if (message && folded) folded.open = true;
}

/** A description, with what it has between backticks as code. */
const prose = (text) => text.split("`").map((part, i) => (i % 2 ? h("code", part) : part));
