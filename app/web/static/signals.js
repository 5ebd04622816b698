// Stops work that newer work has overtaken.

/** A function that gives a new signal at each call, and aborts the one that it gave before. */
export function successiveSignals(...alsoAbortedBy) {
  let latest;
  return () => {
    latest?.abort();
    latest = new AbortController();
    return AbortSignal.any([latest.signal, ...alsoAbortedBy]);
  };
}
