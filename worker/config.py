"""The operator's settings, from `COLLARETTE_` variables and from `.env` in the working folder."""

import difflib
import io
import os
import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Literal

import dotenv
from pydantic import ByteSize, Field, ValidationError, field_validator

from collarette.core.errors import InputError
from collarette.core.settings import Settings, explain
from collarette.core.text import decode

PREFIX = "COLLARETTE_"
_OF_OTHERS = ("test_", "service_", "port_")
"""Names that the tests and Kubernetes set under the same prefix."""


def _user_data() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share", "collarette")


class Config(Settings):
    """Each field is set as `COLLARETTE_<NAME>`. docs/operations.md describes them."""

    data_dir: Path = Field(default_factory=_user_data, validate_default=True)
    database_url: str | None = Field(None, repr=False)
    broker_url: str | None = Field(None, repr=False)
    storage_url: str | None = Field(None, repr=False)
    s3_endpoint: str | None = None
    s3_region: str | None = None
    s3_access_key: str | None = Field(None, repr=False)
    s3_secret_key: str | None = Field(None, repr=False)
    s3_machine_credentials: bool = False
    api_keys: dict[str, str] = Field(default_factory=dict, repr=False)
    """The owner of each key."""
    link_seconds: int = Field(600, ge=1, le=86_400)
    max_upload_bytes: Annotated[ByteSize, Field(ge=1024)] = ByteSize(20 * 2**30)
    max_open_jobs: int = Field(1000, ge=1, le=100_000)
    spare_disk_bytes: Annotated[ByteSize, Field(ge=0)] = ByteSize(64 * 2**20)
    retention_days: float | None = Field(None, gt=0, le=36_500)
    lease_seconds: float = Field(15, ge=2, le=3600)
    stall_seconds: float = Field(3600, ge=2, le=7 * 86_400)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @field_validator("api_keys", mode="before")
    @classmethod
    def _pairs(cls, text: Any) -> Any:
        if not isinstance(text, str):
            return text
        text = unicodedata.normalize("NFC", text)  # macOS spells an owner's accents apart
        owners: dict[str, str] = {}
        for pair in re.split(r"[,;\s]+", re.sub(r"\s*:\s*", ":", text).strip(",; \t\r\n")):
            match = re.fullmatch(r"([\w.@-]{1,64}):([!-~]+)", pair)
            if not match:
                raise ValueError("write owner:key pairs, separated by commas")
            if owners.setdefault(match[2], match[1]) != match[1]:
                raise ValueError("two owners have the same key")
        return owners


def load(env_file: Path = Path(".env")) -> Config:
    """The settings. Variables win over the file, and an empty value means the default."""
    given = _ours(_read(env_file)) | _ours(dict(os.environ))
    for name in given.keys() - Config.model_fields.keys():
        close = difflib.get_close_matches(name, Config.model_fields, 1)
        hint = f" Did you mean {PREFIX}{close[0].upper()}?" if close else ""
        raise InputError(f"{PREFIX}{name.upper()} is not a setting.{hint}")
    try:
        return Config.model_validate(given)
    except ValidationError as error:
        faults = (
            explain(Config, fault | {"loc": (f"{PREFIX}{fault['loc'][0]}".upper(),)})
            for fault in error.errors()
        )
        raise InputError("; ".join(faults)) from None  # pydantic's own text quotes the secrets


def _read(path: Path) -> dict[str, str | None]:
    if not path.is_file():
        return {}
    text = decode(path.read_bytes(), str(path))
    values = dotenv.dotenv_values(stream=io.StringIO(text))
    for name in re.findall(rf"(?im)^\s*(?:export\s+)?({PREFIX}\w*)", text):
        if values.get(name) is None:  # a skipped line of keys would leave the service open
            raise InputError(f"The line for {name} in {path} is not of the form NAME=value.")
    return values


def _ours(variables: dict[str, str | None]) -> dict[str, str]:
    named = {
        name.lower().removeprefix(PREFIX.lower()): value.strip()
        for name, value in variables.items()
        if name.upper().startswith(PREFIX) and value and value.strip()
    }
    return {name: value for name, value in named.items() if not f"{name}_".startswith(_OF_OTHERS)}
