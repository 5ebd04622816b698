import pytest
from playwright.sync_api import expect, sync_playwright

from tests.page.visiting import KEY, OFFLINE, PATIENCE, Visit
from tests.service.harness import Service
from tests.service.servers import program


@pytest.fixture(scope="package")
def browser():
    chromium = program("chromium")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="package")
def service(browser, tmp_path_factory):
    """A service with a key, so that every request of the page has to carry it."""
    with Service(tmp_path_factory.mktemp("page"), api_keys=f"ann:{KEY}") as service:
        service.client = service.client_with(KEY)
        yield service


@pytest.fixture(scope="package")
def database(service):
    """Thirty images, which is two pages and a half."""
    spec = {"identities": 10, "samples": 3, "seed": 2**64 - 1, "camera": "close"}
    return service.client.run("/synthesize", json=spec | {"capture": {"tilt": [1, 2]}})


@pytest.fixture
def client(service):
    return service.client


@pytest.fixture
def page(browser, service):
    """A tab that has the key."""
    with Visit(browser, service.url, KEY) as page:
        yield page
