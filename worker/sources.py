"""A localize job as the source of a synthesis."""

from collarette.core import images
from collarette.core.archive import layout
from collarette.core.collection import read_image
from collarette.core.eye import Eye, Grey, Strip
from collarette.core.localization import as_grey
from collarette.core.synthesis.sources import SourceImage
from collarette.worker.collections import open_for_many_reads, rows_of, survey_of
from collarette.worker.task import Finished


def source_images(job: Finished) -> list[SourceImage]:
    """The images in which a localize job found an iris."""
    archive, items = open_for_many_reads(job), {item.name: item for item in survey_of(job).items}

    def picture(path: str) -> Grey:
        return images.decode_own(archive.read(path))

    def source_image(row: dict[str, str]) -> SourceImage:
        name, mask, strip, strip_mask = (
            row[key] for key in ("image", "mask", "strip", "strip_mask")
        )
        geometry = layout.geometry_of(row)
        return SourceImage(
            name,
            row["identity"],
            float(row["usable_area"]),
            float(row["sharpness"]),
            lambda: Strip(picture(strip), picture(strip_mask)),
            lambda: Eye(as_grey(read_image(job.uploads, items[name])), geometry, picture(mask)),
        )

    return [source_image(row) for row in rows_of(archive) if row["status"] == "ok"]
