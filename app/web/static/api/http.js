// Requests to the service, with the key. Every failure is a Problem, whose message is for people.

import { askForKey, currentKey } from "./key.js";

const UNREACHABLE = "The service does not answer. Check that it is running, and your connection.";

export class Problem extends Error {
  /** From RFC 9457 problem details. The status is 0 if there was no answer. */
  constructor({ detail, status = 0, field = null, errors = [] }) {
    super(detail);
    this.status = status;
    this.faults = errors.length ? errors : [{ field, detail }];
  }

  /** Whether the same request may well succeed in a moment. */
  get passing() {
    return [0, 502, 503, 504].includes(this.status);
  }
}

/**
 * The Response to a request that succeeded. The options are fetch's, and: `json`, a body;
 * `onUpload(share)`, which follows the sending of `body`.
 */
export async function request(path, { json, ...options } = {}) {
  const key = currentKey();
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  if (json) headers["Content-Type"] = "application/json";
  const sent = { ...options, headers, body: json ? JSON.stringify(json) : options.body };
  const response = await (options.onUpload ? upload : fetch)(path, sent).catch(() => {
    options.signal?.throwIfAborted();
    throw new Problem({ detail: UNREACHABLE });
  });
  if (response.ok) return response;
  const problem = await problemOf(response);
  if (response.status === 401 && (key !== currentKey() || (await askForKey(problem.message)))) {
    return request(path, { json, ...options });
  }
  throw problem;
}

/** The JSON answer to a request. Integers too large for a Number, as seeds can be, stay text. */
export async function read(path, options) {
  const text = await (await request(path, options)).text();
  return JSON.parse(text, (_, value, context) =>
    value > Number.MAX_SAFE_INTEGER && /^\d+$/.test(context?.source) ? context.source : value,
  );
}

/** A path with a query. Empty parameters are left out. */
export function withQuery(path, parameters) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, v]) => v)));
  return query ? `${path}?${query}` : path;
}

/** Resolves after a time, or rejects once the signal aborts. */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

async function problemOf(response) {
  const { status } = response;
  const details = await response.json().catch(() => null); // a proxy's errors are not JSON
  return new Problem({
    detail: `The request failed with HTTP status ${status}.`,
    ...details,
    status,
  });
}

/** As fetch, which cannot tell how much of a body has gone. */
function upload(path, { method, headers, body, signal, onUpload }) {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open(method, path);
    for (const header of Object.entries(headers)) xhr.setRequestHeader(...header);
    xhr.upload.onprogress = (event) => onUpload(event.loaded / event.total);
    xhr.onload = () => resolve(new Response(xhr.response, { status: xhr.status }));
    xhr.onerror = xhr.onabort = reject;
    signal?.addEventListener("abort", () => xhr.abort());
    xhr.send(body);
  });
}
