"""The HTTP server, with its workers."""

import logging
import socket
import threading
from types import FrameType

import uvicorn

from collarette.app import api, lifecycle
from collarette.app.middleware import is_loopback
from collarette.core.errors import InputError
from collarette.worker import config, warming
from collarette.worker.supervisor import supervising

_GRACE_SECONDS = 3  # for requests under way at shutdown; a cut download can be resumed
_SHORTEST_GOOD_KEY = 16

log = logging.getLogger(__name__)


def serve(host: str, port: int, workers: int) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    settings = config.load()
    if not settings.api_keys and not is_loopback(host):
        raise InputError(
            f"Refusing to listen on {host or 'every address'} without keys, as anyone could read "
            "the irises stored here. Set COLLARETTE_API_KEYS to owner:key pairs."
        )
    with lifecycle.until_stopped(), _listen(host, port) as listener:
        backend = lifecycle.start(settings)
        lifecycle.mark_store(backend)
        for key, owner in settings.api_keys.items():
            if len(key) < _SHORTEST_GOOD_KEY:
                log.warning("a key is short enough to guess", extra={"owner": owner})
        with supervising(backend, workers):
            app = api.create(backend)
            threading.Thread(target=warming.load_kinds, daemon=True).start()
            shown = f"[{host}]" if ":" in host else host
            log.info("listening on http://%s:%d", shown, listener.getsockname()[1])
            options = uvicorn.Config(
                app,
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                ws="none",
                lifespan="off",
                timeout_keep_alive=75,
                timeout_graceful_shutdown=_GRACE_SECONDS,
            )
            _Server(options).run([listener])


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.config.app.state.watcher.stop_waiting()  # type: ignore[union-attr]
        super().handle_exit(sig, frame)


def _listen(host: str, port: int) -> socket.socket:
    """Take the port before anything is started, so that a clash leaves nothing behind."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
