import pytest

from tests.service.harness import Service, contents
from tests.service.sabotage import SPEC
from tests.service.servers import Postgres, Redis

KEYS = {"ann": "key-of-ann-0123456789", "bob": "key-of-bob-0123456789"}


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    """The default: SQLite and no keys, here with one worker."""
    with Service(tmp_path_factory.mktemp("embedded")) as service:
        yield service


@pytest.fixture(scope="session")
def team(tmp_path_factory, postgres):
    """Postgres, Redis, two workers and two owners. `client` is Ann's, and `other` is Bob's."""
    with (
        Redis() as redis,
        Service(
            tmp_path_factory.mktemp("team"),
            workers=2,
            database_url=postgres.new_database(),
            broker_url=redis.url,
            api_keys=",".join(f"{owner}:{key}" for owner, key in KEYS.items()),
        ) as service,
    ):
        service.client, service.other = map(service.client_with, KEYS.values())
        yield service


@pytest.fixture(params=["embedded", "team"])
def service(request):
    """Each of the two shared services in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def client(service):
    return service.client


@pytest.fixture(scope="session")
def undisturbed(embedded):
    """The contents of `sabotage.SPEC` when nothing goes wrong."""
    return contents(embedded.client.archive(embedded.client.run("/synthesize", json=SPEC)))
