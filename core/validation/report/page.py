"""Fills in the report's template."""

import base64
from importlib import metadata, resources

import jinja2

from collarette.core.localization import QUALITY
from collarette.core.settings import Json
from collarette.core.validation import verdict
from collarette.core.validation.acquisition import ERRORS, Measures
from collarette.core.validation.comparisons import SHOWN, Pairs
from collarette.core.validation.findings import Findings, Names
from collarette.core.validation.report import figures
from collarette.core.validation.report.pictures import Album
from collarette.core.validation.rows import take

Shown = tuple[Names, Album]

_CONTACT_SHEET = 18


def render(found: Findings, result: Json, database: Shown, reference: Shown | None = None) -> str:
    """The report of a result. Only the two albums and their names say anything of an eye."""
    ours = found.database

    def case(image: int, shown: Shown = database, marked: bool = True) -> Json:
        names, album = shown
        picture = album.picture(image, marked)
        return names(image) | {"picture": picture and _embedded(picture, "jpeg")}

    def pairs(table: Pairs, second: Shown = database) -> list[Json]:
        rows = table.head(SHOWN)
        return [{"first": case(a), "second": case(b, second), "distance": d} for a, b, d in rows]

    def lowest(measures: Measures | None, column: int) -> list[Json]:
        if measures is None:
            return []
        worst = take(measures, measures.values[:, column].argsort(kind="stable")[:SHOWN])
        rows = zip(worst.images.tolist(), worst.values[:, column].tolist(), strict=True)
        return [case(image) | {"value": value} for image, value in rows]

    charts = figures.draw(found.sets, result["matchers"]["gabor"]["at_threshold"]["threshold"])
    sheet = ours.roster.sample(_CONTACT_SHEET)
    refused = list(ours.failed.items())[:SHOWN]
    return _template().render(
        result=result,
        version=metadata.version("collarette"),
        matchers=figures.MATCHERS,
        hidden=database[0].hidden,
        charts={name: [_embedded(svg, "svg+xml") for svg in each] for name, each in charts.items()},
        sheet=[case(image, marked=False) for image in sheet.tolist()],
        nearest=pairs(ours.nearest),
        strays=pairs(ours.strays),
        worst=[] if len(ours.strays.first) else pairs(ours.worst),
        leaks=pairs(found.leaks, reference) if reference else [],
        covered=lowest(ours.quality, QUALITY.index("usable_area")),
        mislocated=lowest(ours.errors, ERRORS.index("iou")),
        refused=[case(image) | {"reason": reason} for image, reason in refused],
    )


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(
            lambda name: (resources.files(__package__) / name).read_text("utf-8")
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": verdict.percent, "equal_error": verdict.equal_error}
    return environment.get_template("report.html")


def _embedded(data: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
