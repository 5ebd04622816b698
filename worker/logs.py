"""Logs on standard error: one JSON object a line, or plain lines on a terminal."""

import datetime
import json
import logging
import sys

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message", "data"}


class _Formatter(logging.Formatter):
    def __init__(self, plain: bool) -> None:
        super().__init__()
        self._plain = plain

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.datetime.fromtimestamp(record.created, datetime.UTC)
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if self._plain:
            pairs = (f"{name}={value}" for name, value in fields.items())
            line = " ".join([f"{time.astimezone():%X}", record.getMessage(), *pairs])
            return f"{line}\n{trace}".rstrip()
        entry = {
            "time": time.isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "pid": record.process,
            "message": record.getMessage(),
        }
        return json.dumps(entry | fields | ({"trace": trace} if trace else {}), default=str)


def configure(level: str) -> None:
    """Log the service's own events from `level` up, and libraries' warnings."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(plain=sys.stderr.isatty()))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("collarette").setLevel(level.upper())
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # it quotes uploads
