"""schemathesis finds no 500, and no answer that the OpenAPI document does not allow."""

import os
import subprocess
import sys
from pathlib import Path

from tests.service.harness import Service, eyes, upload
from tests.service.servers import Redis

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance"
CHECKS += ",response_schema_conformance,response_headers_conformance,ignored_auth"


def test_schemathesis(tmp_path, postgres):
    settings = {"database_url": postgres.new_database(), "api_keys": "ann:key"}
    with Redis() as redis, Service(tmp_path, 1, broker_url=redis.url, **settings) as service:
        job = service.client_with("key").run("/localize", files=upload(eyes()))
        (worker,) = service.worker_processes()
        worker.suspend()  # what is accepted from here on may be huge
        (tmp_path / "schemathesis.toml").write_text(
            f"""
            [[operations]]
            include-path-regex = "download|files|sign"
            parameters = {{ id = "{job["id"]}" }}
            """
        )
        run = subprocess.run(
            [
                *(Path(sys.executable).with_name("schemathesis"), "run"),
                *(f"{service.url}/openapi.json", f"--checks={CHECKS}", "--seed=1"),
                *("--header=Authorization: Bearer key", "--header=Prefer: wait=0"),
                f"--max-examples={os.environ.get('COLLARETTE_TEST_EXAMPLES', 10)}",
                *("--phases=examples,fuzzing", "--exclude-path=/health", "--request-timeout=120"),
                *("--suppress-health-check=all", "--generation-database=none"),
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert run.returncode == 0, run.stdout[-8000:] + run.stderr
