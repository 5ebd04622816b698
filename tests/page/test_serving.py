"""The page as a whole: its files, keys, /docs, the keyboard and narrow screens."""

from playwright.sync_api import expect

from tests.page.visiting import KEY, Visit, button, confirm, settled, shown_job
from tests.service.harness import Service, problem

UNNAMED = """all => all
    .filter((e) => e.checkVisibility() && !e.ariaLabel && !e.labels?.length && !e.textContent)
    .map((e) => e.outerHTML)"""


def test_the_files_need_no_key_and_allow_no_inline_script(service):
    with service.client_with(None) as anyone:
        for path in ("/", "/docs", "/static/main.js", "/static/swagger-ui-bundle.js"):
            response = anyone.get(path).raise_for_status()
            policy = response.headers["content-security-policy"]
            assert "default-src 'none'" in policy
            assert "unsafe" not in policy
            cached = anyone.get(path, headers={"If-None-Match": response.headers["etag"]})
            assert cached.status_code == 304
        for path in ("/static/missing.js", "/static/%2e%2e/__init__.py", "/static/api"):
            problem(anyone.get(path), 404)


def test_the_key_is_asked_for_and_forgotten(browser, service, database):
    with Visit(browser, service.url) as page:
        page.goto("/#/jobs")
        for key in ("wrong", f" {KEY} "):
            page.get_by_label("API key").fill(key)
            page.keyboard.press("Enter")
            expect(
                page.get_by_text("not known" if key == "wrong" else database["id"][:8]).first
            ).to_be_visible()
        button(page, "Forget key").click()
        page.get_by_label("API key").press("Escape")
        expect(page.locator("main .notice")).to_contain_text("API key")


def test_a_service_without_keys_or_workers_and_then_none(browser, tmp_path):
    with Service(tmp_path, workers=0) as service, Visit(browser, service.url) as page:
        page.goto("/")
        expect(page.locator("#health")).to_contain_text("No worker is alive")
        button(page, "Make 40 images").click()
        assert shown_job(page, service.client)["status"] == "queued"
        expect(page.get_by_text("Waiting for a worker")).to_be_visible()
        service.api.kill()
        button(page, "Cancel").click()
        confirm(page, "Cancel the job")
        expect(page.locator("#toast")).to_contain_text("The service does not answer")


def test_docs_renders_the_api_and_calls_it(page):
    page.goto("/docs")
    expect(page.get_by_text("OAS 3.1")).to_be_visible()
    page.locator("#operations-work-synthesize .opblock-summary-control").click()
    expect(page.locator("#operations-work-synthesize")).to_contain_text('"identities": 10')
    page.locator("#operations-monitoring-health .opblock-summary-control").click()
    health = page.locator("#operations-monitoring-health")
    button(health, "Try it out").click()
    button(health, "Execute").click()
    expect(health.locator(".live-responses-table")).to_contain_text('"workers": 1')


def test_every_view_fits_a_phone_and_names_its_controls(page, database):
    page.set_viewport_size({"width": 360, "height": 740})
    for view in ("design", "eyes", "validate", "jobs", f"jobs/{database['id']}", "users"):
        page.goto("about:blank")
        page.goto(f"/#/{view}")
        settled(page)
        page.locator("details").evaluate_all("all => all.forEach((each) => (each.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view
        assert page.locator("a, button, input, select").evaluate_all(UNNAMED) == []


def test_a_database_is_started_by_keyboard_alone(page, client):
    page.goto("/#/users")
    page.get_by_role("link", name="Design").press("Enter")
    expect(page.locator("main")).to_be_focused()
    for key in ("Tab", "Tab", "2", "Tab", "1", "Tab", "ArrowRight", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    request = shown_job(page, client)["request"]
    assert (request["identities"], request["samples"], request["camera"]) == (2, 1, "close")


def test_the_theme_is_kept(page):
    def brightness():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0])

    page.goto("/#/users")
    assert brightness() > 200
    button(page, "Dark theme").click()
    page.reload()
    expect(button(page, "Light theme")).to_be_visible()
    assert brightness() < 50
