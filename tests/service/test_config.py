"""Settings, and the files that deploy them."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from collarette.core.errors import InputError
from collarette.worker import config
from collarette.worker.backend import Backend
from tests.service.servers import program

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _clean(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    for name in list(os.environ):
        if name.startswith((config.PREFIX, "AWS_")):
            monkeypatch.delenv(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_env_as_windows_saves_it(encoding, monkeypatch):
    text = (
        'Collarette_API_Keys = "ann:a:b, Zoé: K2;ann:k3"\r\n\r\ncollarette_max_open_jobs=5\r\nX=1'
    )
    Path(".env").write_bytes(text.encode(encoding))
    assert config.load().api_keys == {"a:b": "ann", "K2": "Zoé", "k3": "ann"}
    assert config.load().max_open_jobs == 5
    monkeypatch.setenv("COLLARETTE_MAX_OPEN_JOBS", "6")
    assert config.load().max_open_jobs == 6


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("COLLARETTE_DATABASE_ULR=hunter2", "Did you mean COLLARETTE_DATABASE_URL?"),
        ("COLLARETTE_API_KEYS=hunter2", "owner:key"),
        ("COLLARETTE_API_KEYS=ann:", "owner:key"),
        ("COLLARETTE_API_KEYS=ann:hunter2,bob:hunter2", "the same key"),
        ("COLLARETTE_API_KEYS: ann:hunter2", "NAME=value"),
        ("COLLARETTE_LEASE_SECONDS=0", "COLLARETTE_LEASE_SECONDS"),
        ("COLLARETTE_DATABASE_URL=mysql://a:hunter2@127.0.0.1/b", "postgresql://"),
        ("COLLARETTE_BROKER_URL=amqp://a:hunter2@127.0.0.1", "redis://"),
        ("COLLARETTE_STORAGE_URL=s3://a:hunter2@bucket", "s3://bucket"),
        ("COLLARETTE_STORAGE_URL=s3://bucket", "COLLARETTE_S3_ACCESS_KEY"),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not(line, words):
    Path(".env").write_text(line)
    with pytest.raises(InputError, match=re.escape(words)) as raised:
        Backend.open(config.load())
    assert "hunter2" not in str(raised.value)


def test_an_owner_is_the_same_however_the_accents_are_spelt():
    Path(".env").write_text("COLLARETTE_API_KEYS=Zoe\u0301:k\nCOLLARETTE_LOG_LEVEL=Debug")
    assert (config.load().api_keys, config.load().log_level) == ({"k": "Zo\xe9"}, "debug")


def test_the_example_has_every_setting_at_its_default():
    assert config.load(ROOT / ".env.example") == config.Config()
    settings = {config.PREFIX + name.upper() for name in config.Config.model_fields}
    for path, pattern in ((".env.example", r"(?m)^(\w+)="), ("docs/operations.md", r"`(\w+)`")):
        assert settings <= set(re.findall(pattern, (ROOT / path).read_text()))


def test_compose_needs_secrets_and_publishes_only_the_api(monkeypatch):
    command = [program("docker-compose"), "config", "--format", "json"]
    shutil.copy(ROOT / "docker-compose.yml", ".")
    secrets = ["COLLARETTE_API_KEYS=ann:key", "POSTGRES_PASSWORD=one", "REDIS_PASSWORD=two"]
    example = (ROOT / ".env.example").read_text()
    for left_out in secrets:
        Path(".env").write_text("\n".join([example, *set(secrets) - {left_out}]))
        refused = subprocess.run(command, capture_output=True, text=True)
        assert refused.returncode
        assert left_out.split("=")[0] in refused.stderr
    Path(".env").write_text("\n".join([example, *secrets]))
    services = json.loads(subprocess.check_output(command))["services"]
    assert [name for name, each in services.items() if "ports" in each] == ["api"]
    assert [name for name, each in services.items() if "healthcheck" not in each] == ["migrate"]
    Path(".env").unlink()
    for name, value in services["api"]["environment"].items():
        monkeypatch.setenv(name, value)
    assert config.load().api_keys == {"key": "ann"}
