"""The errors that Collarette raises on purpose. Each message is fit to show to a user."""


class CollaretteError(Exception):
    """Base of every expected failure. `field` names the request field or file at fault."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class InputError(CollaretteError):
    """A file or a setting cannot be used."""


class LimitError(InputError):
    """The input is past a stated limit."""


class NoIrisError(InputError):
    """An image shows no iris."""
