"""Why the service refuses, or gives up on, a request that is well formed."""

import errno

from collarette.core.errors import CollaretteError


class NotFoundError(CollaretteError):
    """The owner has no such thing. Whether another owner has it is not told."""


class ConflictError(CollaretteError):
    """A job's state does not allow this now."""


class BusyError(CollaretteError):
    """The owner has as many open jobs as are allowed."""


def means_full_disk(error: Exception) -> bool:
    """Whether a write failed for lack of space or of quota."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
