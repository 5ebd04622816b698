"""What a delivered image costs through the command line, against OpenCV's PNG encode of it.

    python -m benchmarks.delivery [--source FOLDER] [--identities 100] [--samples 10]

The CPU time is the whole process's: start-up, reading, learning, the privacy check and writing.
With a source of `<identity>/<file>`, it also times `collarette localize` on those images.
"""

import argparse
import tempfile
import zipfile
from pathlib import Path

from benchmarks.common import Run, collarette, cpu_ms, labelled_images
from collarette.core import images
from collarette.core.eye import Grey
from collarette.core.threads import use_one_thread

_ENCODED = 100


def _report(name: str, cost: Run, count: int, pixels: list[Grey]) -> None:
    each, encode = 1000 * cost.cpu_seconds / count, cpu_ms(images.encode, pixels * 3)
    print(
        f"{name}\t{each:.1f}\t{encode:.2f}\t{each / encode:.1f}\t{cost.megabytes:.0f}", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path)
    parser.add_argument("--identities", type=int, default=100)
    parser.add_argument("--samples", type=int, default=10)
    parser.add_argument("--methods", nargs="*", default=["anatomy", "mrf", "pca"])
    options = parser.parse_args()
    use_one_thread()
    print("job\tms an image\tms to encode\tratio\tpeak MB")
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.zip")
        if options.source:
            real = [pixels for _, _, pixels in labelled_images(options.source)]
            cost = collarette("localize", options.source, out=out, workers=1)
            _report("localize", cost, len(real), real[:_ENCODED])
        size = [f"--identities={options.identities}", f"--samples={options.samples}"]
        for source in [[], [f"--source={options.source}"]][: 1 + bool(options.source)]:
            for method in options.methods:
                cost = collarette("synthesize", *size, *source, method=method, out=out, workers=1)
                with zipfile.ZipFile(out) as archive:
                    names = [name for name in archive.namelist() if name.startswith("images/")]
                    step = max(len(names) // _ENCODED, 1)
                    drawn = [images.decode(archive.read(name)) for name in names[::step]]
                _report(method + (" from the source" if source else ""), cost, len(names), drawn)


if __name__ == "__main__":
    main()
