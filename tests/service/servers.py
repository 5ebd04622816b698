"""Real Postgres, Redis and S3 servers, on free loopback ports."""

import contextlib
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
import psycopg
import pytest
import redis


def until(condition, seconds=120, ignoring=()):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while True:
        with contextlib.suppress(*ignoring):
            if value := condition():
                return value
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.1)


def in_one_go(read):
    """`read()`, begun again whenever the service erases a file or a folder under it."""
    (value,) = until(lambda: [read()], ignoring=[FileNotFoundError])
    return value


def free_ports(count):
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


def program(name, *folders):
    """A program's path. Without it the test is skipped, or in CI fails."""
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    if found := shutil.which(name, path=path):
        return Path(found)
    return (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is missing")


class Server:
    """A process with a folder of its own. `with` starts it, and at the end leaves nothing."""

    user = None
    last_signal = signal.SIGKILL

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="collarette-test-"))
        self.process = None
        (self.port,) = free_ports(1)
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
            self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                list(map(str, self.command())),
                stdout=log,
                stderr=log,
                user=self.user,
                cwd=self.folder,
            )

        def up():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            return self.answers()

        until(up, ignoring=(psycopg.OperationalError, redis.RedisError, httpx.HTTPError))

    def stop(self):
        self.process.send_signal(self.last_signal)
        self.process.wait()


class Postgres(Server):
    user = "postgres" if os.geteuid() == 0 else None
    last_signal = signal.SIGQUIT  # an immediate stop, after which it recovers as from a crash

    def prepare(self):
        initdb = program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1])
        self.binary = initdb.with_name("postgres")
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(
            [initdb, *options], user=self.user, cwd=self.folder, check=True, capture_output=True
        )

    def command(self):
        return [self.binary, "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]

    def answers(self):
        psycopg.connect(self.url("postgres")).close()
        return True

    def url(self, database):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Server):
    """It saves nothing, so a restart empties it."""

    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", self.port, "--save", ""]

    def answers(self):
        with redis.Redis("127.0.0.1", self.port) as client:
            return client.ping()

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


class S3(Server):
    """SeaweedFS, with one bucket and one pair of credentials."""

    ACCESS, SECRET = "test-access", "test-secret"

    def prepare(self):
        given = os.environ.get("COLLARETTE_TEST_WEED")
        self.binary = program(given or "weed")
        credentials = [{"accessKey": self.ACCESS, "secretKey": self.SECRET}]
        identity = {"name": "test", "credentials": credentials, "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        (self.folder / "data").mkdir()

    def command(self):
        names = [f"{part}.port" for part in ("s3", "master", "volume", "filer")]
        names += [f"{name}.grpc" for name in names]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.port, self.filer = ports["s3.port"], ports["filer.port"]
        return [
            *(self.binary, "server", "-dir=data", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
            *("-master.telemetry=false", "-master.volumeSizeLimitMB=1024", "-volume.max=0"),
            *("-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-volume.minFreeSpace=0"),
            *("-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"),
            *(f"-{name}={port}" for name, port in ports.items()),
        ]

    def answers(self):
        with httpx.Client(trust_env=False) as client:
            client.post(f"http://127.0.0.1:{self.filer}/buckets/irises/")  # makes the bucket
            return client.get(f"http://127.0.0.1:{self.port}/status").is_success

    @property
    def settings(self):
        return {
            "storage_url": "s3://irises/team",
            "s3_endpoint": f"http://127.0.0.1:{self.port}",
            "s3_access_key": self.ACCESS,
            "s3_secret_key": self.SECRET,
        }
