"""How long the page's preview takes to follow a control, in Chromium.

python -m benchmarks.preview http://127.0.0.1:8000 [--repeats N] [--source JOB]

The service must be running, without keys. The baseline is the same small job through HTTP alone.
"""

import argparse
import shutil
import statistics
import time
from collections.abc import Callable

import httpx
from playwright.sync_api import Page, sync_playwright

from tests.page.visiting import OFFLINE


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    """The first run, which may compile, is not counted."""
    seconds = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def measure(page: Page, client: httpx.Client, spec: dict[str, object], repeats: int) -> None:
    def in_the_page() -> None:
        page.evaluate(
            """() => new Promise((resolve) => {
                document.querySelector("[data-field=difficulty] input:not(:checked)").click();
                const eyes = document.querySelector(".preview");
                new MutationObserver(() => eyes.ariaBusy || requestAnimationFrame(resolve))
                    .observe(eyes, { attributes: true });
            })"""
        )
        assert not page.locator(".stage .notice").all_inner_texts()

    def bare() -> None:
        job = client.post("/synthesize", json=spec, headers={"Prefer": "wait=300"}).json()
        assert job["status"] == "succeeded", job
        client.delete(job["links"]["self"])

    page.locator(f"[data-field=method] [value={spec['method']}]").check()
    shown, baseline = median_seconds(in_the_page, repeats), median_seconds(bare, repeats)
    print(f"{spec['method']:8} page {shown:.2f} s, job alone {baseline:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--source", help="the id of a localize job to learn from")
    parser.add_argument("--methods", nargs="+", default=["anatomy", "mrf", "pca"])
    arguments = parser.parse_args()
    with (
        sync_playwright() as playwright,
        httpx.Client(base_url=arguments.url, timeout=310, trust_env=False) as client,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(base_url=arguments.url)
        page.goto(f"/#/design?source={arguments.source}" if arguments.source else "/")
        page.get_by_label("Seed").fill("1")
        small = {"identities": 3, "samples": 2, "seed": 1, "strips": True}
        small |= {"source": arguments.source}
        for method in arguments.methods:
            measure(page, client, small | {"method": method}, arguments.repeats)


if __name__ == "__main__":
    main()
