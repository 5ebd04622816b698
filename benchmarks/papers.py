"""The two papers' experiments on CASIA V1, as the tables of docs/papers.md.

python -m benchmarks.papers CASIA1 BRODATZ [--figure docs/images/distributions.svg]
"""

import argparse
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from benchmarks.common import collarette
from collarette.core.settings import Json
from collarette.core.validation.verdict import equal_error, percent

THESIS = {
    "MRF, as published": ("--mrf", '{"search": "tree"}'),
    "MRF, default": (),
}
CUI = {
    "PCA, as published": ("--pca", '{"form": "published"}'),
    "PCA, default": (),
}
REAL = "CASIA V1"
SOURCELESS = "PCA, as published"
"""It learns from drawn textures: from CASIA V1 it copies real eyes, and synthesis refuses."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("casia1", type=Path)
    parser.add_argument("brodatz", type=Path)
    parser.add_argument("--identities", type=int, default=100, help="of each synthetic database")
    parser.add_argument("--samples", type=int, default=4)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--figure", type=Path, help="where to draw the distributions")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        reports = {name: Path(folder, f"{at}.zip") for at, name in enumerate((*CUI, *THESIS, REAL))}
        results = {name: _experiment(options, name, report) for name, report in reports.items()}
        _print_thesis(results)
        _print_cui(results)
        if options.figure:
            _draw(reports, options.figure)


def _experiment(options: argparse.Namespace, name: str, report: Path) -> Json:
    """Real eyes are validated as Cui publishes it, and are the reference of all the others."""
    workers = ("--workers", options.workers)
    if name == REAL:
        given: tuple[object, ...] = (options.casia1, "--no-enhanced")
    else:
        database = report.with_name("database.zip")
        method = (
            ("--method", "mrf") if name in THESIS else ("--method", "pca", "--difficulty", "ideal")
        )
        source = () if name == SOURCELESS else ("--source", options.casia1)
        collarette(
            *("synthesize", *source, "--camera", "close", "--seed", 1),
            *("--identities", options.identities, "--samples", options.samples),
            *(*method, *(THESIS | CUI)[name], "-o", database, *workers),
        )
        given = (database, "--reference", options.casia1)
    return collarette(
        "validate", *given, "--textures", options.brodatz, "-o", report, *workers
    ).result


def _table(title: str, header: str, rows: Iterable[Iterable[object]]) -> None:
    print(f"\n{title}\n\n| {header} |\n{'|---' * (header.count('|') + 1)}|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|")


def _scores(matcher: Json, digits: int) -> list[str]:
    kinds = (matcher["genuine"], matcher["impostor"])
    spreads = [f"{kind['mean']:.{digits}f} ± {kind['sd']:.{digits}f}" for kind in kinds]
    return [*spreads, f"{matcher['d_prime']:.1f}", equal_error(matcher)]


def _print_thesis(results: dict[str, Json]) -> None:
    def clustered(confusion: Json) -> list[str]:
        right = {"reference": "iris", "database": "iris", "textures": "non_iris"}
        return [
            f"{confusion[k][side]} of {sum(confusion[k].values())}" for k, side in right.items()
        ]

    _table(
        "Thesis, table 3.1",
        "Synthetic eyes | Real with irises | Synthetic with irises | Brodatz apart",
        ([name, *clustered(results[name]["clustering"]["confusion"])] for name in THESIS),
    )
    sets = {REAL: results["MRF, default"]["reference"]} | {name: results[name] for name in THESIS}
    _table(
        "Thesis, figure 3.14",
        "Haar, Manhattan | Genuine | Impostor | d' | EER",
        ([name, *_scores(each["matchers"]["haar"], 1)] for name, each in sets.items()),
    )


def _print_cui(results: dict[str, Json]) -> None:
    real = results["PCA, default"]["reference"]
    recognizers = {"As published": results[REAL]["recognizer"], "Default": real["recognizer"]}
    rates = ("training_frr", "training_far", "test_frr", "test_far", "rank_one")
    _table(
        "Cui, table 1",
        "Form | T | Training FRR | Training FAR | Test FRR | Test FAR | Right first | Variance",
        (
            [
                name,
                f"{row['threshold']:.0f}",
                *(f"{row[key]:.1%}" for key in rates),
                f"{each['explained']:.1%}",
            ]
            for name, each in recognizers.items()
            for row in each["by_components"]
            if row["components"] == each["components"]
        ),
    )
    _table(
        "Cui, figure 4",
        "Components | "
        + " | ".join(str(row["components"]) for row in real["recognizer"]["by_components"]),
        (
            [
                f"Test FRR, {name.lower()}",
                *(f"{row['test_frr']:.0%}" for row in each["by_components"]),
            ]
            for name, each in recognizers.items()
        ),
    )

    def daugman(name: str, each: Json) -> list[object]:
        gabor = each["matchers"]["gabor"]
        point = gabor["at_threshold"]
        errors = [f"{point[k]['errors']:,} of {point[k]['pairs']:,}" for k in ("far", "frr")]
        return [
            name,
            *_scores(gabor, 3),
            f"{gabor['degrees_of_freedom']:.0f}",
            point["threshold"],
            *errors,
        ]

    sets = {REAL: real} | {name: results[name] for name in (*CUI, *THESIS)}
    _table(
        "Cui, figure 8",
        "Gabor, Hamming | Genuine | Impostor | d' | EER | Degrees of freedom | Threshold | "
        "False accepts | False rejects",
        (daugman(name, each) for name, each in sets.items()),
    )
    _table(
        "What the papers did not test",
        "Database | Verdict | Duplicates | Leaks | Texture score | Told from CASIA V1",
        (
            [
                name,
                each["verdict"],
                len(each["duplicates"]),
                len(each["leaks"]),
                f"{each['texture']['score']:.2f}",
                percent(each["classifier"]["accuracy"]),
            ]
            for name, each in results.items()
            if name != REAL
        ),
    )


def _draw(reports: dict[str, Path], target: Path) -> None:
    """Figures 3.14 and 8: each default method's distances, over those of its real reference."""
    panels = (
        ("MRF, default", "haar", "Manhattan", np.linspace(5, 50, 46)),
        ("PCA, default", "gabor", "Hamming", np.linspace(-0.015, 0.525, 37)),
    )
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "papers", "font.size": 9}):
        figure = Figure((9, 3), layout="constrained")
        for axes, (name, matcher, unit, edges) in zip(figure.subplots(1, 2), panels, strict=True):
            with zipfile.ZipFile(reports[name]) as archive:
                for kind, colour in (("genuine", "#0b6e75"), ("impostor", "#c2571a")):
                    for folder, label, style in (("", name, "-"), ("reference/", REAL, "--")):
                        scores = np.loadtxt(archive.open(f"scores/{folder}{matcher}/{kind}.txt"))
                        shares = np.histogram(scores, edges, density=True)[0]
                        centres = (edges[1:] + edges[:-1]) / 2
                        axes.plot(centres, shares, style, color=colour, label=f"{label}: {kind}")
            axes.set(title=matcher.capitalize(), xlabel=f"{unit} distance", yticks=[], ylim=0)
            axes.spines[["left", "top", "right"]].set_visible(False)
            axes.legend(frameon=False, fontsize=8)
        target.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(target, metadata={"Date": None})


if __name__ == "__main__":
    main()
