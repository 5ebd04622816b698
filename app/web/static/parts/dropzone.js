// Takes files that are chosen, dropped or pasted. A folder's files keep their paths, which label them.

import { h } from "../dom.js";
import { report } from "./feedback.js";

/** `onFiles` gets each new list of files. Pasting works until the signal aborts. */
export function dropzone(onFiles, signal) {
  const take = (files) => files.length > 0 && onFiles([...files]);

  function chooser(text, attributes) {
    const onchange = () => {
      take(input.files);
      input.value = "";
    };
    const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
    return [h("button", { type: "button", onclick: () => input.click() }, text), input];
  }

  async function ondrop({ dataTransfer }) {
    element.classList.remove("over");
    const entries = Array.from(dataTransfer.items, (item) => item.webkitGetAsEntry()).filter(
      Boolean,
    );
    try {
      take(
        entries.some((entry) => entry.isDirectory) ? await filesIn(entries) : dataTransfer.files,
      );
    } catch (error) {
      report(error);
    }
  }

  const element = h(
    "div.dropzone",
    {
      ondrop,
      ondragover: () => element.classList.add("over"),
      ondragleave: () => element.classList.remove("over"),
    },
    h("p", "Drop images, a folder or a zip here"),
    h(
      "div.actions",
      chooser("Choose files", { multiple: true }),
      chooser("Choose a folder", { webkitdirectory: true }),
    ),
  );
  addEventListener("paste", (event) => take(event.clipboardData.files), { signal });
  return element;
}

async function filesIn(entries) {
  const read = async (entry) => {
    if (entry.isDirectory) return filesIn(await children(entry));
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return new File([file], entry.fullPath.slice(1));
  };
  return (await Promise.all(entries.map(read))).flat();
}

async function children(directory) {
  const [reader, found] = [directory.createReader(), []];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found;
    found.push(...batch);
  }
}
