"""What the largest input that is allowed costs the service, and the smallest that is refused.

    python -m benchmarks.limits [--only WORD]

Each case gets a new service with one worker. A job is followed until it has made some progress.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

from benchmarks.common import peak_megabytes
from benchmarks.service import warm_service
from collarette.core import limits
from tests.oversized import blank, bomb, claiming, numbered
from tests.service.harness import Service, eyes, upload
from tests.zips import zipped

Request = tuple[str, dict[str, Any]]

_SIDE = int(limits.PIXELS**0.5)
_MEBIBYTE = bytes(2**20)
_LONG_ROWS = b"image,identity,note\n" + (b"0.png,eye,".ljust(200, b"x") + b"\n") * 5000


def _files(**files: bytes) -> Request:
    return "/localize", {"files": upload({n.replace("_", "."): d for n, d in files.items()})}


def _eyes(count: int, pattern: str = "{}.png") -> bytes:
    return bomb(numbered(count, pattern), next(iter(eyes().values())))


def _sheet(count: int) -> bytes:
    rows = (f"{number}.png,eye {number // 5}\n" for number in range(count))
    return "".join(["image,identity\n", *rows]).encode()


def _sheet_a_folder(count: int) -> Request:
    sheets = dict.fromkeys(numbered(count, "{}/labels.csv"), "image,identity\na.png,eye\n")
    return _files(a_zip=_eyes(count, "{}/a.png"), b_zip=zipped(sheets))


def _spec(**fields: Any) -> Request:
    return "/synthesize", {"json": {"camera": "close", "format": "jpeg"} | fields}


CASES: dict[str, Callable[[], Request]] = {
    "100 megapixels, grey": lambda: _files(a_png=blank("L", (_SIDE, _SIDE))),
    "100 megapixels, 16 bits": lambda: _files(a_png=blank("I;16", (_SIDE, _SIDE))),
    "100 megapixels, RGBA": lambda: _files(a_png=blank("RGBA", (_SIDE, _SIDE))),
    "More pixels": lambda: _files(a_png=claiming(_SIDE + 1)),
    "50,000 images": lambda: _files(a_zip=_eyes(50_000)),
    "250,000 images and their labels.csv": lambda: _files(
        a_zip=_eyes(limits.UPLOADED_IMAGES), labels_csv=_sheet(limits.UPLOADED_IMAGES)
    ),
    "20,000 folders, each with a labels.csv": lambda: _sheet_a_folder(20_000),
    "More images": lambda: _files(a_zip=_eyes(limits.UPLOADED_IMAGES + 1)),
    "1,000,000 files that are not images": lambda: _files(
        a_zip=bomb(numbered(limits.ENTRIES, "{}.txt"), b"words")
    ),
    "More files": lambda: _files(a_zip=bomb(numbered(limits.ENTRIES + 1, "{}"), b"words")),
    "Over 200 GiB unpacked": lambda: _files(a_zip=bomb(numbered(600, "{}.png"), _MEBIBYTE, 399)),
    "500 images that unpack to 399 MiB of zeros": lambda: _files(
        a_zip=bomb(numbered(500, "{}.png"), _MEBIBYTE, 399)
    ),
    "A labels.csv of 255 MiB": lambda: _files(
        a_zip=_eyes(1), b_zip=bomb(["labels.csv"], _LONG_ROWS, 255 * 2**20 // len(_LONG_ROWS))
    ),
    "A spec of 1,000,000 slow identities": lambda: _spec(
        identities=10**6, samples=1, method="mrf", mrf={"iterations": 20}
    ),
}


def _try(service: Service, route: str, body: dict[str, Any]) -> str:
    start = time.perf_counter()
    response = service.client.post(route, **body)
    answered, job = time.perf_counter() - start, response.json()
    while job["status"] in ("queued", "running") and not job["progress"]["done"]:
        job = service.client.get(job["links"]["self"], headers={"Prefer": "wait=0.2"}).json()
    (worker,) = service.worker_processes()
    cells = [response.status_code, f"{answered:.1f} s", f"{time.perf_counter() - start:.1f} s"]
    cells += [f"{peak_megabytes(pid):.0f} MB" for pid in (service.api.pid, worker.pid)]
    return " | ".join(map(str, [*cells, (job.get("error") or job).get("detail", "")[:60]]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run the cases whose names hold this")
    only = parser.parse_args().only
    print("| Input | Answer | After | First progress | API | Worker | Reason |")
    for name, case in CASES.items():
        if only in name:
            with warm_service(workers=1) as service:
                print(f"| {name} | {_try(service, *case())} |", flush=True)


if __name__ == "__main__":
    main()
