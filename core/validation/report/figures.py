"""The report's charts, as SVG."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.special import ndtri

from collarette.core import charts
from collarette.core.localization import QUALITY
from collarette.core.validation import performance
from collarette.core.validation.findings import Examined

MATCHERS = {"gabor": "Gabor (Daugman)", "haar": "Haar (Makthal)", "pca": "PCA (Cui)"}

_UNITS = {"gabor": "Hamming distance", "haar": "Manhattan distance", "pca": "Euclidean distance"}
_COLOURS = {"gabor": "#0b6e75", "haar": "#c2571a", "pca": "#6b4fa3"}
_KINDS = {"genuine": "#0b6e75", "impostor": "#c2571a"}
_LINES = {"database": "-", "reference": "--"}
_BINS = 48
_RATES = (1e-6, 1e-4, 1e-3, 1e-2, 0.05, 0.2, 0.5)
_QUALITIES = ("usable_area", "sharpness", "dilation", "iris_pupil_contrast")
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "collarette",
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8b949c",
    "grid.color": "#e4e7ea",
    "legend.edgecolor": "none",
    "lines.linewidth": 1.6,
}


def draw(sets: Mapping[str, Examined], threshold: float) -> dict[str, list[bytes]]:
    """The charts by name, for "database" and perhaps "reference". Those without data are left out.

    `threshold` is marked on the Gabor histogram.
    """
    ours = sets["database"]
    scored = [name for name in MATCHERS if len(ours.scores[name].distances)]
    with charts.drawing(_STYLE):
        return {
            "histograms": [_histograms(sets, name, threshold) for name in scored],
            "curves": [_det(sets), _roc(sets)] if ours.scores["gabor"].complete else [],
            "components": [_components(sets)] if ours.recognizer.get("by_components") else [],
            "quality": [_quality(sets, name) for name in _QUALITIES] if ours.quality else [],
        }


def _svg(axes: Axes) -> bytes:
    file = io.BytesIO()
    axes.figure.figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    return file.getvalue()


def _tick(rate: float, _: float = 0) -> str:
    return f"{100 * rate:.10f}".rstrip("0").rstrip(".") + "%"


def _steps(axes: Axes, shares: np.ndarray, edges: np.ndarray, which: str, **style: Any) -> None:
    if which == "database":
        axes.stairs(shares, edges, fill=True, alpha=0.55, **style)
    else:
        axes.stairs(shares, edges, linestyle="--", linewidth=1.2, **style)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)


def _histograms(sets: Mapping[str, Examined], matcher: str, threshold: float) -> bytes:
    axes = charts.axes(3.5, 2.7, title=MATCHERS[matcher], xlabel=_UNITS[matcher])
    seen = np.concatenate([each.scores[matcher].distances for each in sets.values()])
    edges = np.histogram_bin_edges(seen, _BINS)
    for which, examined in sets.items():
        scores = examined.scores[matcher]
        for kind, counts in (("genuine", scores.genuine), ("impostor", scores.impostor)):
            if counts.any():
                shares = np.histogram(scores.distances, edges, weights=counts / counts.sum())[0]
                label = kind if which == "database" else f"reference {kind}"
                _steps(axes, shares, edges, which, color=_KINDS[kind], label=label)
    if matcher == "gabor":
        axes.axvline(threshold, color="#39424a", linewidth=0.8, ymax=0.6, label="threshold")
        axes.legend(loc="upper left", fontsize=8)
    return _svg(axes)


def _curves(axes: Axes, sets: Mapping[str, Examined], roc: bool) -> None:
    """Rates of 0 have no place on these scales, so a curve ends where its errors do."""
    perfect = []
    for which, examined in sets.items():
        for matcher, scores in examined.scores.items():
            if not scores.complete:
                continue
            curve = performance.curve(scores)
            shown = (curve.fmr > 0) & (roc | (curve.fnmr > 0) & (curve.fmr < 1) & (curve.fnmr < 1))
            fmr, fnmr = curve.fmr[shown], curve.fnmr[shown]
            points = (fmr, 1 - fnmr) if roc else (ndtri(fmr), ndtri(fnmr))
            label = MATCHERS[matcher] if which == "database" else None
            axes.plot(*points, _LINES[which], color=_COLOURS[matcher], label=label)
            if label and not curve.equal_error()[0]:
                perfect.append(label)
    if perfect and not roc:
        note = "No errors, so no curve:\n" + "\n".join(perfect)
        axes.text(0.03, 0.04, note, transform=axes.transAxes, color="#59646e")
    axes.grid()


def _det(sets: Mapping[str, Examined]) -> bytes:
    axes = charts.axes(5.2, 3.7, title="DET", xlabel="False matches", ylabel="False non-matches")
    _curves(axes, sets, roc=False)
    labels = [_tick(rate) for rate in _RATES]
    low_x, low_y = axes.get_xlim()[0], axes.get_ylim()[0]
    axes.set_xticks(ndtri(_RATES), labels, fontsize=8)
    axes.set_yticks(ndtri(_RATES), labels, fontsize=8)
    axes.set(xlim=(min(low_x, -2), 0.6), ylim=(min(low_y, -2), 1.2))
    return _svg(axes)


def _roc(sets: Mapping[str, Examined]) -> bytes:
    axes = charts.axes(5.2, 3.7, title="ROC", xlabel="False matches", ylabel="True matches")
    _curves(axes, sets, roc=True)
    axes.set(xscale="log", ylim=(0, 1.02))
    axes.minorticks_off()
    axes.xaxis.set_major_formatter(_tick)
    axes.yaxis.set_major_formatter(_tick)
    axes.legend(loc="lower right")
    return _svg(axes)


def _components(sets: Mapping[str, Examined]) -> bytes:
    axes = charts.axes(
        5.2, 3.0, title="Accuracy", xlabel="Principal components", ylabel="Test images"
    )
    measures = {"rank_one": "right class first", "test_frr": "rejected at T"}
    for which, examined in sets.items():
        rows = examined.recognizer.get("by_components", [])
        for (key, name), colour in zip(measures.items(), _KINDS.values(), strict=True):
            points = [row["components"] for row in rows], [row[key] for row in rows]
            label = name if which == "database" else None
            axes.plot(*points, _LINES[which], marker=".", color=colour, label=label)
    axes.set_ylim(-0.02, 1.02)
    axes.yaxis.set_major_formatter(_tick)
    axes.grid()
    axes.legend()
    return _svg(axes)


def _quality(sets: Mapping[str, Examined], name: str) -> bytes:
    axes = charts.axes(2.6, 1.8, title=name.replace("_", " ").capitalize())
    for which, examined in sets.items():
        if examined.quality:
            values = examined.quality.values[:, QUALITY.index(name)]
            counts, edges = np.histogram(values, 40, (0, 100))
            _steps(axes, counts / len(values), edges, which, color=_KINDS["genuine"])
    return _svg(axes)
