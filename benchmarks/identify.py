"""Time, memory and accuracy of POST /identify among many synthetic users.

    python -m benchmarks.identify [--users N] [--probes N] [--database-url URL]

The users who are looked for are rendered as eyes and enrolled over HTTP from three images each.
The rest are written straight to the database from one strip each: a blend of two anatomy textures,
each turned and mirrored at random, under the lids of a rendered eye. Strangers are rendered too.
"""

import argparse
import itertools
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import psutil
import sqlalchemy as sa

from collarette.core import images, synthesize
from collarette.core.analysis import detail_of, profiles
from collarette.core.eye import Grey, Strip
from collarette.core.localization import unwrap
from collarette.core.synthesis import anatomy
from collarette.core.threads import use_one_thread
from collarette.worker.task import DEFAULT_OWNER, split
from collarette.worker.users import records, tables
from tests.service.harness import WAIT, Service, upload, zipped

ENROLLED = 3
TEXTURES = 1000
BATCH = 500


def crowd(count: int, masks: Sequence[Grey]) -> Iterator[Strip]:
    textures = anatomy.examples(1, min(TEXTURES, count // 10 + 2)).pixels
    rng = np.random.default_rng(0)
    for mask in itertools.islice(itertools.cycle(masks), count):
        first, second = (
            np.roll(textures[number, :, :: rng.choice((1, -1))], rng.integers(512), axis=1)
            for number in rng.choice(len(textures), 2, replace=False)
        )
        yield Strip(first // 2 + second // 2, mask)


def fill(engine: sa.Engine, count: int, masks: Sequence[Grey]) -> None:
    """Store `count` users as enrolment would, but many to a transaction."""
    strips = crowd(count, masks)
    fixed = {"owner": DEFAULT_OWNER, "images": 1, "version": profiles.VERSION}
    fixed |= {"created_at": time.time(), "updated_at": time.time()}
    for numbers in split(count, BATCH):
        batch = list(itertools.islice(strips, len(numbers)))
        rows = [
            fixed | vars(profiles.profile_of([detail_of(strip)])) | {"name": f"crowd-{number}"}
            for number, strip in zip(numbers, batch, strict=True)
        ]
        files = [{"pixels": images.encode(s.pixels), "mask": images.encode(s.mask)} for s in batch]
        with engine.begin() as connection:
            for row in rows:
                row["revision"] = records.next_revision(connection, DEFAULT_OWNER)
            added = tables.users.insert().returning(tables.users.c.id, sort_by_parameter_order=True)
            for file, user in zip(files, connection.scalars(added, rows).all(), strict=True):
                file |= {"user_id": user, "position": 0}
            connection.execute(tables.strips.insert(), files)


def ask(service: Service, title: str, probes: dict[str, bytes], enrolled: bool) -> None:
    """Identify each probe, and print the time to the answer as the client sees it."""
    processes = [psutil.Process(service.api.pid), *service.worker_processes()]
    seconds, right, scans, memory = [], 0, 0, np.zeros(len(processes))
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    for identity, probe in probes.items():
        start = time.perf_counter()
        job = service.client.start("/identify", files=upload({"probe.png": probe}), headers=WAIT)
        seconds.append(time.perf_counter() - start)
        if result := job["result"]:
            first = [candidate["user"] for candidate in result["candidates"][:1]]
            right += first == ([identity] if enrolled else [])
            scans += result["images"][0]["full_scan"]
        memory = np.maximum(memory, [process.memory_info().rss / 1e6 for process in processes])
    cpu = sum(sum(process.cpu_times()[:2]) for process in processes) - before
    print(
        f"{title}: {right} of {len(probes)} right, {scans} full scans;"
        f" median {np.median(seconds):.3f} s, slowest {max(seconds):.3f} s,"
        f" CPU {cpu / len(probes):.3f} s; worker {memory[1:].max():.0f} MB, API {memory[0]:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=100_000)
    parser.add_argument("--probes", type=int, default=300, help="users to look for")
    parser.add_argument("--database-url", help="an empty Postgres database, in place of SQLite")
    arguments = parser.parse_args()
    use_one_thread()

    enrolment, probes, masks = {}, {}, []
    for sample in synthesize(identities=arguments.probes, samples=ENROLLED + 1, seed=2):
        file = images.encode(sample.eye.image)
        if sample.identity in probes:
            enrolment[f"{sample.identity}/{sample.number}.png"] = file
        else:
            probes[sample.identity] = file
            masks.append(unwrap(sample.eye).mask)
    others = synthesize(identities=max(arguments.probes // 3, 1), samples=1, seed=3)
    strangers = {sample.identity: images.encode(sample.eye.image) for sample in others}

    settings = {"database_url": arguments.database_url} if arguments.database_url else {}
    with tempfile.TemporaryDirectory() as folder, Service(Path(folder), **settings) as service:
        job = service.client.run("/analyze", files=zipped(enrolment), data={"enroll": "true"})
        start = time.process_time()
        fill(service.engine, arguments.users - job["result"]["enrolment"]["users"], masks)
        print(
            f"{service.client.get('/users').json()['total']:,} users, stored in"
            f" {time.process_time() - start:.0f} CPU seconds;"
            f" {job['result']['failed']} of {len(enrolment)} enrolment images refused"
        )
        ask(service, "first request", dict([next(iter(strangers.items()))]), enrolled=False)
        ask(service, "users", probes, enrolled=True)
        ask(service, "strangers", strangers, enrolled=False)


if __name__ == "__main__":
    main()
