"""Loading the science while a worker is idle, so that its first job does not have to."""

import contextlib
import gc
import logging
import threading
import time

from collarette.core.errors import NoIrisError
from collarette.core.threads import use_one_thread
from collarette.worker import kinds

_REST_SECONDS = 0.2  # of idleness before warming goes on, as jobs often come in runs

log = logging.getLogger(__name__)


class _Needed(BaseException):
    """A job has arrived. It is no `Exception`, so that nothing on the way catches it."""


def load_kinds() -> None:
    """Import the kinds that people wait for. Validation is slow to import, and never quick."""
    for name in kinds.NAMES:
        if name != "validate":
            kinds.load(name)
    use_one_thread()
    gc.freeze()  # a full collection over all that was imported would stall a request


def warm_up(idle: threading.Event) -> None:
    """Import the kinds and compile the common kernels, giving way to a job at the next kernel."""
    from numba.core import event
    from numba.core.compiler_lock import global_compiler_lock

    warmer = threading.current_thread()

    class GiveWay(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            ours = threading.current_thread() is warmer
            if ours and not idle.is_set() and not global_compiler_lock.is_locked():
                raise _Needed

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compiler_lock", GiveWay())
    for step in (_exercise, load_kinds):
        while idle.wait():
            with contextlib.suppress(_Needed):
                step()
                break
            idle.wait()
            time.sleep(_REST_SECONDS)
    log.info("worker is warm")


def _exercise() -> None:
    from collarette.core import analysis, images, localization, matching
    from collarette.core.analysis.index import Index
    from collarette.core.analysis.profiles import profile_of
    from collarette.core.synthesis.population import generate
    from collarette.core.synthesis.spec import Spec

    for sample in generate(Spec.model_validate({"identities": 1, "samples": 1, "seed": 0})):
        localization.measure(sample.eye)
        with contextlib.suppress(NoIrisError):
            eye = localization.localize(images.decode(images.encode(sample.eye.image)))
            strip = localization.unwrap(eye)
            code = matching.encode(strip)
            matching.distance(code, code)
            detail, users = analysis.detail_of(strip), Index()
            users.put(0, profile_of([detail, detail]).sketch)
            users.by_scan(detail)
