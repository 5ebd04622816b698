"""What a user may be called. A name is only ever data: it never becomes a path."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field

LONGEST = 255


def canonical(name: str) -> str:
    """The name with its accents composed, as macOS spells them apart. Raises ValueError."""
    name = unicodedata.normalize("NFC", name)
    if not 0 < len(name) <= LONGEST:
        raise ValueError(f"a user's name needs 1 to {LONGEST} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError("a user's name cannot hold control characters")
    if name in (".", ".."):
        raise ValueError(f"no URL could reach a user named {name}")
    return name


Name = Annotated[str, Field(min_length=1, max_length=LONGEST), AfterValidator(canonical)]
