"""Every feature through HTTP, the command line and the library, small and at ten times the usual.

    python -m benchmarks.interfaces [--usual 100] [--only localize ...]

The inputs are `vga` eyes from a seed that is drawn afresh, so nothing was tuned on them. Each
interface uses one process, and is timed from request to zip on disk, start-up included. "PNG
encodes" divides the time for each image by OpenCV's time to encode one. Memory is the command's
peak, or what the worker holds after the job.
"""

import argparse
import functools
import secrets
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.common import Run, attempt, collarette, cpu_ms
from benchmarks.service import warm_service
from collarette import core
from collarette.core import analysis, images
from collarette.core.analysis.settings import Analysis
from collarette.core.settings import Json
from collarette.core.threads import use_one_thread
from tests.service.harness import WAIT, Client, upload
from tests.zips import zipped

_SAMPLES = 4
Ways = dict[str, Callable[[], object]]


class _Inputs:
    """One set of eyes, in the forms that the interfaces take."""

    def __init__(self, count: int, client: Client, folder: Path) -> None:
        self.client, self.folder = client, folder
        self.spec = {"identities": count // _SAMPLES, "samples": _SAMPLES}
        self.files = {
            f"{sample.identity}/{sample.number}.png": images.encode(sample.eye.image)
            for sample in core.synthesize(**self.spec)
        }
        self.path = folder / "eyes.zip"
        self.path.write_bytes(zipped(self.files, zipfile.ZIP_STORED))

    def pixels(self) -> Iterator[Any]:
        return map(images.decode, self.files.values())

    def post(self, route: str, **body: Any) -> Json:
        job = self.client.run(route, **body)
        self.client.get(job["links"]["download"]).raise_for_status()
        return job

    def send(self, route: str, **form: str) -> Json:
        return self.post(route, files=upload({"eyes.zip": self.path.read_bytes()}), data=form)

    @functools.cached_property
    def localized(self) -> str:
        return self.send("/localize")["id"]

    def command(self, *arguments: object) -> Run:
        return collarette(*arguments, workers=1, out=self.folder / "out.zip")


def _synthesize(inputs: _Inputs, method: str, learned: bool) -> Ways:
    spec = inputs.spec | {"method": method, "seed": secrets.randbits(32)}
    options = [f"--{name}={value}" for name, value in spec.items()]

    def http() -> object:
        source = {"source": inputs.send("/localize")["id"]} if learned else {}
        return inputs.post("/synthesize", json=spec | source)

    return {
        "http": http,
        "command": lambda: inputs.command(
            "synthesize", *options, *([f"--source={inputs.path}"] if learned else [])
        ),
        "library": lambda: all(core.synthesize(inputs.pixels() if learned else None, **spec)),
    }


def _localize(inputs: _Inputs) -> Ways:
    def library() -> None:
        for eye in _found(inputs):
            core.unwrap(eye), core.measure(eye)

    return {
        "http": lambda: inputs.send("/localize"),
        "command": lambda: inputs.command("localize", inputs.path),
        "library": library,
    }


def _analyze(inputs: _Inputs) -> Ways:
    return {
        "http": lambda: inputs.send("/analyze"),
        "command": lambda: inputs.command("analyze", inputs.path),
        "library": lambda: all(analysis.describe(each, Analysis()) for each in inputs.pixels()),
    }


def _validate(inputs: _Inputs) -> Ways:
    database = inputs.localized
    return {
        "http": lambda: inputs.post("/validate", json={"database": database}),
        "command": lambda: inputs.command("validate", inputs.path),
    }


def _each_alone(inputs: _Inputs, route: str) -> Ways:
    """One request for each image, against the users that `enrol` made."""

    def http() -> None:
        for name, data in inputs.files.items():
            form = {"user": name.split("/")[0]} if route == "/verify" else {}
            inputs.client.start(route, files=upload({name: data}), data=form, headers=WAIT)

    return {"http": http}


def _compare(inputs: _Inputs) -> Ways:
    eyes = list(_found(inputs))
    return {"library": lambda: [core.compare(eyes[0], eye) for eye in eyes]}


def _found(inputs: _Inputs) -> Iterator[core.Eye]:
    return filter(None, map(attempt, inputs.pixels()))


_FEATURES: dict[str, Callable[[_Inputs], Ways]] = {
    "anatomy": functools.partial(_synthesize, method="anatomy", learned=False),
    "pca": functools.partial(_synthesize, method="pca", learned=False),
    "mrf-from-source": functools.partial(_synthesize, method="mrf", learned=True),
    "localize": _localize,
    "analyze": _analyze,
    "validate": _validate,
    "enrol": lambda inputs: {"http": lambda: inputs.send("/analyze", enroll="true")},
    "verify": functools.partial(_each_alone, route="/verify"),
    "identify": functools.partial(_each_alone, route="/identify"),
    "compare": _compare,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--usual", type=int, default=100, help="images in a usual job")
    parser.add_argument("--only", nargs="+", choices=_FEATURES, default=list(_FEATURES))
    options = parser.parse_args()
    use_one_thread()
    print("feature\timages\tinterface\tseconds\tms each\tPNG encodes\tMB")
    with tempfile.TemporaryDirectory() as folder, warm_service(workers=1) as service:
        for count, shown in ((8, False), (8, True), (10 * options.usual, True)):  # once to warm up
            inputs = _Inputs(count, service.client, Path(folder))
            encode = cpu_ms(images.encode, [next(inputs.pixels())] * 50)
            for feature in options.only:
                for interface, run in _FEATURES[feature](inputs).items():
                    start = time.perf_counter()
                    outcome = run()
                    seconds = time.perf_counter() - start
                    each = 1000 * seconds / count
                    row = f"{seconds:.2f}\t{each:.1f}\t{each / encode:.1f}"
                    if isinstance(outcome, Run):
                        row += f"\t{outcome.megabytes:.0f}"
                    elif interface == "http":
                        row += f"\t{service.worker_processes()[0].memory_info().rss / 1e6:.0f}"
                    if shown:
                        print(f"{feature}\t{count}\t{interface}\t{row}", flush=True)


if __name__ == "__main__":
    main()
