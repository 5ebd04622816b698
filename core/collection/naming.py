"""The identities that public iris databases publish in their file names."""

import re
from typing import NamedTuple


class Label(NamedTuple):
    """Whose eye an image shows, as far as is known, and the rule that said so."""

    identity: str = ""
    subject: str = ""
    side: str = ""
    rule: str = "none"


_SIDES = {"L": "left", "R": "right"}
_NAMINGS = {
    "casia-v1": r"(?P<subject>\d{3})_[12]_\d",
    "casia-v4": r"(?P<subject>S\d{4})(?P<side>[LR])\d\d",
    "iit-delhi": r"(?P<subject>\d{3})/\d\d_(?P<side>[LR])",
    "ubiris-v1": r"(?P<subject>Img_\d+)_[12]_\d",
    "ubiris-v2": r"(?P<eye>C\d+)_S\d_I\d+",
}
_PATTERNS = {
    rule: re.compile(rf"(?:^|/){pattern}\.\w+$", re.IGNORECASE)
    for rule, pattern in _NAMINGS.items()
}


def published_label(path: str) -> Label | None:
    """The label of a path that follows a published naming, such as `020/09_R.bmp`."""
    for rule, pattern in _PATTERNS.items():
        if match := pattern.search(path):
            found = {key: text.upper() for key, text in match.groupdict().items()}
            subject, side = found.get("subject", ""), found.get("side", "")
            return Label(found.get("eye", subject + side), subject, _SIDES.get(side, ""), rule)
    return None
