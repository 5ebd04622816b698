"""The service under load, over loopback: its start, latency, throughput, and a very large job.

    python -m benchmarks.service first
    python -m benchmarks.service latency [--team]
    python -m benchmarks.service throughput [--team] [--identities 600 --rounds 5]
    python -m benchmarks.service large [--team] [--identities 10000 --samples 51] [--validate]

Each run starts its own service with the tests' harness. `--team` puts it on Postgres and Redis.
"""

import argparse
import asyncio
import contextlib
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.common import collarette, peak_megabytes
from collarette.core.settings import Json
from tests.service.harness import COLLARETTE, Service, eyes, upload
from tests.service.servers import Postgres, Redis, until

_HUGE = {"identities": 20_000, "samples": 5, "format": "jpeg", "seed": 1}
_PREVIEW = {"identities": 3, "samples": 2, "strips": True}


@contextlib.contextmanager
def warm_service(
    workers: int, team: bool = False, scratch: Path | None = None
) -> Iterator[Service]:
    """A service whose workers are warm."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=scratch)))
        urls = {}
        if team:
            urls["database_url"] = stack.enter_context(Postgres()).new_database()
            urls["broker_url"] = stack.enter_context(Redis()).url
        service = stack.enter_context(Service(folder, workers, **urls))
        until(lambda: service.log().count("worker is warm") == workers, 600)
        yield service


def _spread(seconds: list[float]) -> str:
    median, p99, most = 1000 * np.percentile(seconds, [50, 99, 100])
    return f"median {median:.0f} ms, p99 {p99:.0f} ms, most {most:.0f} ms, of {len(seconds)}"


def _localize_one(service: Service, count: int) -> list[float]:
    files, pauses, seconds = list(eyes().items()), np.random.default_rng(0), []
    for number in range(count + 1):
        time.sleep(pauses.uniform(0.05, 0.15))  # so that each finds the workers asleep
        start = time.perf_counter()
        service.client.run("/localize", files=upload(dict([files[number % len(files)]])))
        seconds.append(time.perf_counter() - start)
    return seconds[1:]


async def _poll(port: int, paths: list[str], seconds: float, pause: float) -> str:
    """One connection for each path. Bare sockets leave the cores to the service."""
    times, errors, end = [], 0, time.monotonic() + seconds

    async def client(path: str, delay: float) -> None:
        nonlocal errors
        await asyncio.sleep(delay)
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (start := time.monotonic()) < end:
            writer.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
            errors += not head.startswith(b"HTTP/1.1 200")
            times.append(time.monotonic() - start)
            await asyncio.sleep(pause)
        writer.close()

    await asyncio.gather(*(client(path, pause * n / len(paths)) for n, path in enumerate(paths)))
    return f"{_spread(times)}, {errors} errors"


def first(options: argparse.Namespace) -> None:
    """`--help`; then, with nothing compiled, the first database and a preview's job after it."""
    start = time.perf_counter()
    subprocess.run([*COLLARETTE, "--help"], check=True, capture_output=True)
    print(f"--help: {time.perf_counter() - start:.2f} s")
    with tempfile.TemporaryDirectory(dir=options.scratch) as name:
        folder, start = Path(name), time.perf_counter()
        with Service(folder, options.workers, {"NUMBA_CACHE_DIR": f"{name}/numba"}) as service:
            for what, spec in (("first database", {}), ("preview", _PREVIEW)):
                service.client.archive(service.client.run("/synthesize", json=spec))
                print(f"{what}: {time.perf_counter() - start:.2f} s")
                start = time.perf_counter()


def latency(options: argparse.Namespace) -> None:
    """One image, alone and beside a huge synthesis; and many clients polling that synthesis."""
    with warm_service(options.workers, options.team, options.scratch) as service:
        print("one image, idle:", _spread(_localize_one(service, options.count)))
        huge = service.client.start("/synthesize", json=_HUGE)
        service.client.under_way(huge)
        print("one image, busy:", _spread(_localize_one(service, options.count // 4)))
        paths = [huge["links"]["self"]] * options.clients
        for pause in (0.5, 0.0):
            figures = asyncio.run(_poll(service.port, paths, options.seconds, pause))
            print(f"{options.clients} clients polling, busy, {pause} s between polls: {figures}")


def throughput(options: argparse.Namespace) -> None:
    """Images a second from request to zip on disk, by the service and by the command line."""
    spec = {"identities": options.identities, "samples": options.samples, "seed": 1}
    rounds = [[_seconds(spec, n, options) for n in (1, 2)] for _ in range(options.rounds)]
    served, commanded = (options.identities * options.samples / np.array(rounds)).T

    def told(each: np.ndarray) -> str:
        return "{:.2f} ({:.2f} to {:.2f})".format(*np.percentile(each, [50, 0, 100]))

    for workers, (ours, alone) in enumerate(zip(served, commanded, strict=True), 1):
        print(f"{workers} workers: {told(ours)} images/s, {told(ours / alone)} of the command's")
    print(f"two workers against one: {told(served[1] / served[0])}")


def _seconds(spec: Json, workers: int, options: argparse.Namespace) -> tuple[float, float]:
    """The time of one database through the service, and through the command line."""
    with warm_service(workers, options.team, options.scratch) as service:
        out, start = service.folder / "out.zip", time.perf_counter()
        _download(service, _await(service, service.client.start("/synthesize", json=spec)), out)
        served = time.perf_counter() - start
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        run = collarette("synthesize", **spec, workers=workers, out=Path(folder, "out.zip"))
    return served, run.seconds


def large(options: argparse.Namespace) -> None:
    """Cui's experiment: time, memory and disk, then a download that is cut off and resumed."""
    spec = {"method": "pca", "camera": "close", "difficulty": "ideal", "format": "jpeg", "seed": 1}
    spec |= {"identities": options.identities, "samples": options.samples}
    with warm_service(options.workers, options.team, options.scratch) as service:
        job = _await(service, service.client.start("/synthesize", json=spec), watch=True)
        out, start = service.folder / "out.zip", time.perf_counter()
        _download(service, job, out, stop_after=0.4)
        _download(service, job, out)
        print(f"archive {out.stat().st_size / 1e6:.0f} MB in {time.perf_counter() - start:.1f} s")
        print(f"API peak memory {peak_megabytes(service.api.pid):.0f} MB")
        tested = subprocess.run(["unzip", "-tq", out], capture_output=True, text=True, check=True)
        print(tested.stdout.strip())
        out.unlink()
        if options.validate:
            request = {"database": job["id"]} | json.loads(options.validate)
            report = _await(service, service.client.start("/validate", json=request), watch=True)
            _print_rates(report["result"])


def _print_rates(result: Json) -> None:
    gabor = result["matchers"]["gabor"]
    print(result["summary"], result["sampling"]["method"])
    print(f"refused {result['failures']:,}; duplicates {len(result['duplicates'])}")
    for kind, rate in (("impostor", "far"), ("genuine", "frr")):
        scores, counted = gabor[kind], gabor["at_threshold"][rate]
        print(
            f"{rate.upper()} at {gabor['at_threshold']['threshold']}: {counted['errors']:,} of "
            f"{counted['pairs']:,}; {kind} distances from {scores['min']} to {scores['max']}"
        )
    for pair in result["worst_genuine"]:
        print(f"{pair['distance']:.3f}: {pair['first']['image']} and {pair['second']['image']}")


def _await(service: Service, job: Json, watch: bool = False) -> Json:
    """The job once it has succeeded. With `watch`, prints its time and its peak memory and disk."""
    together = largest = disk = 0
    while job["status"] in ("queued", "running"):
        job = service.client.get(job["links"]["self"], headers={"Prefer": "wait=2"}).json()
        if watch:
            processes = [psutil.Process(service.api.pid), *service.worker_processes()]
            memory = [process.memory_info().rss for process in processes]
            together, largest = max(together, sum(memory)), max(largest, *memory)
            if (
                job["finished_at"]
                or job["progress"]["done"] >= 0.999 * job["progress"]["total"] > 0
            ):
                disk = max(disk, _disk_use(service.settings["data_dir"]))
    assert job["status"] == "succeeded", job["error"]
    if watch:
        print(
            f"{job['kind']}: {job['progress']['total']} items in {job['elapsed_seconds']:.0f} s; "
            f"peak memory {together / 1e6:.0f} MB in all, {largest / 1e6:.0f} MB in one process; "
            f"peak disk {disk / 1e6:.0f} MB"
        )
    return job


def _disk_use(folder: Path) -> int:
    used = 0
    for parent, folders, files in os.walk(folder):
        for name in folders + files:
            with contextlib.suppress(FileNotFoundError):
                used += 512 * Path(parent, name).stat().st_blocks
    return used


def _download(service: Service, job: Json, out: Path, stop_after: float = 1) -> None:
    """Fetch what `out` still lacks, or that fraction of it."""
    with out.open("ab") as file:
        resume = {"Range": f"bytes={file.tell()}-"}
        with service.client.stream("GET", job["links"]["download"], headers=resume) as response:
            enough = stop_after * int(response.raise_for_status().headers["content-length"])
            for data in response.iter_raw():
                file.write(data)
                if response.num_bytes_downloaded >= enough:
                    break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    sizes: dict[Any, dict[str, int]] = {
        first: {"workers": 2},
        latency: {"workers": 2, "count": 100, "clients": 200, "seconds": 10},
        throughput: {"identities": 600, "samples": 4, "rounds": 5},
        large: {"workers": 2, "identities": 10_000, "samples": 51},
    }
    for function, defaults in sizes.items():
        command = commands.add_parser(function.__name__, help=function.__doc__)
        command.set_defaults(run=function)
        if function is not first:
            command.add_argument("--team", action="store_true", help="use Postgres and Redis")
        command.add_argument("--scratch", type=Path, help="a folder for the service's data")
        for name, default in defaults.items():
            command.add_argument(f"--{name}", type=int, default=default)
        if function is large:
            purpose = "then validate it, with these further fields"
            command.add_argument("--validate", nargs="?", const="{}", metavar="JSON", help=purpose)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
