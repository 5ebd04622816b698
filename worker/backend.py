"""The database, the broker and the store, which are all that the service's processes share."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import sqlalchemy as sa
from obstore.store import S3Store

from collarette.core.errors import InputError
from collarette.worker import database
from collarette.worker.broker import Broker
from collarette.worker.config import Config
from collarette.worker.storage import Folder


@dataclass(frozen=True)
class Backend:
    config: Config
    engine: sa.Engine
    broker: Broker
    storage: Folder

    @classmethod
    def open(cls, config: Config) -> "Backend":
        """Make the data folder, and check the URLs. Nothing is connected to yet."""
        _make_private(config.data_dir)
        return cls(config, database.connect(config), Broker(config), _storage(config))

    def folder(self, job_id: str) -> Folder:
        """Where all the files of a job are."""
        return self.storage / "jobs" / job_id

    def room(self) -> float:
        """Bytes that jobs may still store: infinite on S3, and negative on a full disk."""
        return self.storage.free_bytes() - self.config.spare_disk_bytes


def _make_private(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # A folder that holds other things, such as /tmp, keeps its mode; our files are private.
        if folder.stat().st_mode & 0o077 and not any(folder.iterdir()):
            folder.chmod(0o700)
    except OSError as error:
        raise InputError(f"Cannot use {folder} for data: {error.strerror}.") from error


def _storage(config: Config) -> Folder:
    if config.storage_url is None:
        return Folder.local(config.data_dir / "files")
    url = urlsplit(config.storage_url)
    if url.scheme == "s3" and url.netloc and "@" not in url.netloc and not url.query:
        return Folder(_s3(config, url.netloc), url.path.strip("/"))
    if url.scheme == "file" and url.netloc in ("", "localhost"):
        path = Path(url2pathname(url.path))
    elif "://" not in config.storage_url:
        path = Path(config.storage_url).expanduser().absolute()
    else:
        raise InputError("COLLARETTE_STORAGE_URL must be s3://bucket[/prefix] or file:///folder.")
    _make_private(path)
    return Folder.local(path)


def _s3(config: Config, bucket: str) -> S3Store:
    """Our own settings win over the usual `AWS_` variables, which the client reads by itself."""
    access = config.s3_access_key or os.environ.get("AWS_ACCESS_KEY_ID")
    secret = config.s3_secret_key or os.environ.get("AWS_SECRET_ACCESS_KEY")
    if not (access and secret) and not config.s3_machine_credentials:
        raise InputError(
            "An S3 store needs COLLARETTE_S3_ACCESS_KEY and COLLARETTE_S3_SECRET_KEY, or "
            "COLLARETTE_S3_MACHINE_CREDENTIALS=true to ask the cloud for this machine's role."
        )
    endpoint = (
        config.s3_endpoint or os.environ.get("AWS_ENDPOINT_URL") or os.environ.get("AWS_ENDPOINT")
    )
    given = {
        "access_key_id": access,
        "secret_access_key": secret,
        "endpoint": endpoint,
        "region": config.s3_region,
    }
    return S3Store(
        bucket,
        config={name: value for name, value in given.items() if value},  # type: ignore[arg-type]
        client_options={"allow_http": (endpoint or "").startswith("http://")},
    )
