"""Why the service refuses a request that is well formed."""

from collarette.core.errors import CollaretteError


class NotFoundError(CollaretteError):
    """The owner has no such thing. Whether another owner has it is not told."""


class ConflictError(CollaretteError):
    """A job's state does not allow this now."""


class BusyError(CollaretteError):
    """The owner has as many open jobs as are allowed."""
