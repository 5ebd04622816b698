"""How fast codes are made and compared.

    python -m benchmarks.matching [--codes 1000] [--gallery 100000]

Error rates on real eyes come from `benchmarks.localization accuracy`.
"""

import argparse
import tracemalloc

import numpy as np

from benchmarks.common import cpu_ms
from collarette.core import localization, matching, synthesize
from collarette.core.matching.hamming import reach
from collarette.core.threads import use_one_thread


def plain_search(probe: matching.Code, gallery: matching.Codes) -> np.ndarray:
    """The baseline: the least raw distance over the same rotations, with numpy's popcount."""
    raws = []
    for shift in range(-reach(matching.DEGREES), reach(matching.DEGREES) + 1):
        both = np.roll(probe.mask, shift) & gallery.mask
        apart = (np.roll(probe.bits, shift) ^ gallery.bits) & both
        differing, compared = (
            np.bitwise_count(w.view(np.uint64)).sum(axis=1) for w in (apart, both)
        )
        raws.append(differing / compared)
    return np.min(raws, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--codes", type=int, default=1000, help="compared all against all")
    parser.add_argument("--gallery", type=int, default=100_000, help="scanned with one probe")
    given = parser.parse_args()
    use_one_thread()

    samples = synthesize(identities=20, samples=1, seed=1, camera="close")
    strips = [localization.unwrap(sample.eye) for sample in samples]
    print(f"encode: {cpu_ms(matching.encode, strips):.2f} ms")
    few = matching.stack(map(matching.encode, strips))  # the time does not depend on the bits
    codes, gallery = (few[np.arange(count) % len(few)] for count in (given.codes, given.gallery))

    ours = 1000 * len(codes) ** 2 / cpu_ms(lambda c: matching.distances(c, c), [codes])
    plain = 1000 * len(codes) / cpu_ms(lambda probe: plain_search(probe, codes), [few[0]] * 5)
    print(f"all pairs: {ours:,.0f} comparisons a second, {ours / plain:.0f} times plain numpy")

    scan = cpu_ms(lambda probe: matching.distances(probe, gallery), [few[:1]])
    tracemalloc.start()
    matching.distances(few[:1], gallery)
    held, working = gallery.bits.nbytes + gallery.mask.nbytes, tracemalloc.get_traced_memory()[1]
    print(f"scan of {len(gallery):,}: {scan:.0f} ms, {held / 1e6:.0f} + {working / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
