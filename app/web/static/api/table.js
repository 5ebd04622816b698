// A CSV file of an archive, read a few rows at a time with Range, so that its size does not matter.
// A page is `{ rows, start, end }`: objects by column, and the bytes that they span.

import { member } from "./jobs.js";

const FIRST_READ = 16_384; // bytes; doubled until a page fits
const [CR, LF] = [13, 10];
const CELL = /(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g;
const GUARDED = /^'(?='*\s*[=+\-@]|'*[\t\r])/; // the apostrophe that keeps a formula from running

/** The table, with `start` and `end`, the offsets between which its rows lie. */
export async function openTable(job, path, signal) {
  let size = Infinity;

  /** The whole lines within some bytes. The first is whole only at the file's start. */
  async function lines(from, to) {
    const headers = { Range: `bytes=${from}-${to - 1}` };
    const response = await member(job, path, { headers, signal });
    size = Number(response.headers.get("Content-Range").split("/")[1]);
    return split(new Uint8Array(await response.arrayBuffer()), from).slice(from ? 1 : 0);
  }

  async function forward(offset, count) {
    const from = Math.max(offset - 2, 0); // takes in the line break before the offset
    for (let length = FIRST_READ; ; length *= 2) {
      const found = await lines(from, from + length);
      if (found.length >= count || from + length >= size) return found.slice(0, count);
    }
  }

  const [header] = await forward(0, 1);
  const columns = cells(header.text);
  const row = ({ text }) => Object.fromEntries(cells(text).map((cell, i) => [columns[i], cell]));
  const page = (found) => ({
    rows: found.map(row),
    start: found[0]?.start,
    end: found.at(-1)?.end,
  });

  return {
    start: header.end,
    end: size,
    /** The first rows that start at or after an offset. */
    after: async (offset, count) => page(await forward(offset, count)),
    /** The last rows that end at or before an offset. */
    async before(offset, count) {
      for (let length = FIRST_READ; ; length *= 2) {
        const from = Math.max(offset - length, header.end - 2);
        const found = await lines(from, offset);
        if (found.length >= count || from < header.end) return page(found.slice(-count));
      }
    },
  };
}

function split(bytes, offset) {
  const found = [];
  let start = 0;
  for (let at = bytes.indexOf(LF); at >= 0; at = bytes.indexOf(LF, at + 1)) {
    if (bytes[at - 1] !== CR) continue;
    const text = new TextDecoder().decode(bytes.subarray(start, at - 1));
    found.push({ text, start: offset + start, end: offset + at + 1 });
    start = at + 1;
  }
  return found;
}

function cells(line) {
  return Array.from(line.matchAll(CELL), ([, quoted, plain]) =>
    (quoted?.replaceAll('""', '"') ?? plain).replace(GUARDED, ""),
  );
}
