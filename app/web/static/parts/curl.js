// A request as a curl command for a POSIX shell. The key is named, never shown.

import { currentKey } from "../api/key.js";
import { h } from "../dom.js";
import { action } from "./feedback.js";

const COPIED_MILLISECONDS = 1500;

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function command(kind, fields) {
  const lines = Object.entries(fields).map(
    ([name, value]) => `  "${name}": ${JSON.stringify(value)}`,
  );
  return [
    `curl ${quoted(`${location.origin}/${kind}`)}`,
    currentKey() && '-H "Authorization: Bearer $COLLARETTE_KEY"',
    "-H 'Content-Type: application/json'",
    `-d ${quoted(`{\n${lines.map((line) => `  ${line}`).join(",\n")}\n  }`)}`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}

/** The panel as `element`, and `show(fields)`, which sets the JSON request in it. */
export function curlPanel(kind) {
  const code = h("pre", { tabindex: 0, role: "group", "aria-label": "curl command" });
  const copy = action("Copy", copyCode, "quiet");

  async function copyCode() {
    getSelection().selectAllChildren(code);
    if (!navigator.clipboard) throw new Error("The command is selected: press Ctrl+C to copy it.");
    await navigator.clipboard.writeText(code.textContent);
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = "Copy"), COPIED_MILLISECONDS);
  }

  return {
    element: h(
      "section.curl",
      h("header", h("h2.eyebrow", "The same request as curl"), copy),
      code,
    ),
    show: (fields) => (code.textContent = command(kind, fields)),
  };
}
