"""Workers on other machines, which share only Postgres, Redis and an S3 store."""

import obstore

from collarette.worker.backend import Backend
from collarette.worker.config import Config
from tests.service.harness import Service, contents, eyes, upload, zipped
from tests.service.sabotage import SPEC
from tests.service.servers import S3, Redis, until


def test_the_main_job_with_no_shared_disk(tmp_path, postgres, undisturbed):
    with S3() as s3, Redis() as redis:
        urls = {"database_url": postgres.new_database(), "broker_url": redis.url} | s3.settings
        with Service(tmp_path, 0, **urls) as service:
            client = service.client
            astray = service.launch("worker", data_dir=tmp_path / "astray", storage_url="")
            service.launch("worker", "--workers", 1, data_dir=tmp_path / "elsewhere")
            until(lambda: "has another COLLARETTE_STORAGE_URL" in service.log())

            assert contents(client.archive(client.run("/synthesize", json=SPEC))) == undisturbed
            padding = upload({"notes.txt": b"text" * 5 * 2**20})  # enough for a multipart PUT
            source = client.run("/localize", files=padding + zipped(eyes()))
            assert source["result"]["ok"] == 6
            job = client.run("/synthesize", json={"source": source["id"], "identities": 2})
            table = client.get(f"{job['links']['files']}/eyes.csv").content
            assert table == client.archive(job).read("eyes.csv")

            assert astray.poll() is None
            assert client.get("/health").json()["workers"] == 1
            assert not [*tmp_path.glob("data/*"), *tmp_path.glob("elsewhere/*")]
            store = Backend.open(Config.model_validate(service.settings)).storage.store
            assert obstore.list(store, "team/jobs").collect()
            for each in client.get("/jobs").json()["items"]:
                client.delete(each["links"]["self"]).raise_for_status()
            assert not obstore.list(store, "team/jobs").collect()
            assert s3.SECRET not in service.log()
