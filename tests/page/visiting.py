"""A visit to the page, and the few steps that many tests take."""

from dataclasses import dataclass

from playwright.sync_api import Browser, expect

KEY = "key-of-ann-0123456789"
PATIENCE = 120_000  # milliseconds; a first job compiles its kernels
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@dataclass
class Visit:
    """A new tab. A script's error, a breach of the policy or a foreign request fails the test."""

    browser: Browser
    url: str
    key: str | None = None

    def __enter__(self):
        self.faults = []
        self.context = self.browser.new_context(base_url=self.url, reduced_motion="reduce")
        self.context.set_default_timeout(PATIENCE)
        if self.key:
            self.context.add_init_script(
                f"if (origin != 'null') sessionStorage.setItem('collarette.key', '{self.key}')"
            )
        self.context.on("weberror", lambda event: self.faults.append(event.error))
        self.context.on("console", self._logged)
        self.context.on("request", self._asked)
        return self.context.new_page()

    def __exit__(self, failure, *_):
        for page in self.context.pages:
            page.goto("about:blank")  # as when a user leaves; closing the context sends no event
        self.context.close()
        assert not self.faults

    def _logged(self, message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def _asked(self, request):
        if not request.url.startswith((f"{self.url}/", "data:", "blob:")):
            self.faults.append(request.url)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def confirm(page, verb):
    button(page.get_by_role("dialog"), verb).click()


def settled(page):
    """Wait until the view is there and nothing in it is loading."""
    expect(page.locator("main h1")).to_be_visible()
    expect(page.locator("[aria-busy], [aria-disabled]")).to_have_count(0)


def drop(page, files):
    """Choose files, given as bytes by name, in the Eyes view."""
    chosen = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    with page.expect_file_chooser() as chooser:
        button(page, "Choose files").click()
    chooser.value.set_files(chosen)


def job_ids(client):
    return {job["id"] for job in client.get("/jobs?limit=1000").json()["items"]}


def shown_job(page, client):
    """The job that the page goes to."""
    page.wait_for_url("**/#/jobs/*")
    return client.get(page.url.partition("#")[2]).json()
