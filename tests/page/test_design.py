"""Designing a database."""

import base64
import json
import os
import subprocess
import zipfile

from playwright.sync_api import expect

from tests.page.visiting import KEY, button, job_ids, settled, shown_job
from tests.service.servers import until


def curl_request(page):
    return json.loads(page.locator("pre").inner_text().split("'")[-2])


def first_previewed(page):
    settled(page)
    url = page.locator(".preview .eye image").first.get_attribute("href")
    return base64.b64decode(url.partition(",")[2])


def test_the_download_holds_the_eyes_that_were_previewed(page, client):
    page.goto("/")
    before = first_previewed(page)
    page.get_by_label("Identities").fill("5")
    page.get_by_label("Samples").fill("3")
    page.get_by_label("Close").check()
    page.get_by_text("Capture ranges").click()
    page.get_by_label("Dilation, low value").fill("0.6")
    previewed, asked = first_previewed(page), curl_request(page)
    assert previewed != before
    assert asked["capture"] == {"dilation": [0.6, 0.6]}

    button(page, "Make 15 images").click()
    assert shown_job(page, client)["request"]["seed"] == asked["seed"]
    with page.expect_download() as download:
        button(page, "Download").click()
    archive = zipfile.ZipFile(download.value.path())
    images = sorted(name for name in archive.namelist() if name.startswith("images/"))
    assert len(images) == 15
    assert archive.read(images[0]) == previewed

    page.get_by_role("link", name="Design").click()
    again = curl_request(page)
    assert again["seed"] != asked["seed"]
    assert again | {"seed": 0} == asked | {"seed": 0}


def test_the_form_has_every_field_and_sends_those_that_apply(page, client):
    document = client.get("/openapi.json").json()
    body = document["paths"]["/synthesize"]["post"]["requestBody"]["content"]["application/json"]
    schemas, expected = document["components"]["schemas"], set()
    for name, field in body["schema"]["properties"].items():
        inner = schemas[field["$ref"].split("/")[-1]]["properties"] if "$ref" in field else ()
        expected |= {f"{name}.{each}" for each in inner} or {name}
    page.goto("/")
    page.get_by_text("Capture ranges").click()
    assert (
        set(page.locator(".field").evaluate_all("all => all.map(e => e.dataset.field)")) == expected
    )

    presets, high = schemas["Capture"]["x-presets"]["tilt"], page.get_by_label("Tilt, high value")
    page.get_by_label("Hard").check()
    assert float(high.input_value()) == presets["hard"][1]
    page.get_by_role("slider", name="Tilt, high").press("End")
    assert curl_request(page)["capture"] == {"tilt": [presets["hard"][0], 45]}
    button(page, "Reset Tilt").click()
    assert "capture" not in curl_request(page)

    page.get_by_role("radio", name="MRF").check()
    page.get_by_text("MRF parameters").click()
    page.get_by_role("radio", name="Tree").check()
    page.get_by_label("Neighbourhood", exact=True).fill("4")
    assert curl_request(page)["mrf"] == {"search": "tree", "neighbourhood": 4}
    expect(page.locator(".stage .notice")).to_contain_text("neighbourhood must be an odd number")
    page.get_by_role("radio", name="Anatomy").check()
    assert "mrf" not in curl_request(page)
    expect(page.locator(".stage .notice")).to_be_hidden()


def test_previews_leave_no_jobs(page, client):
    before = job_ids(client)
    page.goto("/")
    for _ in range(3):  # each overtakes the one before
        with page.expect_response("**/synthesize"):
            button(page, "Other people").click()
    settled(page)
    until(lambda: job_ids(client) <= before)

    page.get_by_role("radio", name="MRF").check()
    page.get_by_text("MRF parameters").click()
    page.get_by_role("radio", name="Exhaustive").check()
    with page.expect_response(lambda r: "iterations" in (r.request.post_data or "")) as slow:
        page.get_by_label("Iterations").fill("20")
    noted = slow.value.json()["id"]
    until(lambda: noted in page.evaluate("JSON.stringify(localStorage)"))
    page.goto("about:blank")
    until(lambda: job_ids(client) <= before)


def test_a_preview_whose_answer_never_came_is_deleted_at_the_next_visit(page, client):
    before = job_ids(client)
    page.add_init_script(
        """if (!location.hash) {
            const send = fetch;
            window.fetch = (path, init) =>
                path != "/synthesize" ? send(path, init) : new Promise(() => send(path, init));
        }"""
    )
    with page.expect_response("**/synthesize"):
        page.goto("/")
    page.goto("about:blank")
    (left,) = job_ids(client) - before
    with page.expect_response(f"**/jobs/{left}"):
        page.goto("/#/users")
    assert job_ids(client) <= before


def test_faults_are_told_in_words(page):
    page.goto("/")
    identities = page.get_by_label("Identities")
    identities.fill("0")
    identities.press("Enter")
    expect(page.locator("[data-field=identities] .fault")).to_contain_text("1")
    expect(identities).to_be_focused()
    identities.fill("1000000")
    page.get_by_label("Samples").fill("10000")
    identities.press("Enter")
    expect(page.locator("#toast")).to_contain_text("one job makes at most")

    page.goto("/#/design?source=gone")
    expect(page.locator("[data-field=source] .fault")).to_contain_text("job")


def test_the_curl_command_makes_the_same_database(page, client, database):
    page.goto(f"/#/design?like={database['id']}")
    command = page.locator("pre").inner_text()
    assert KEY not in command
    variables = {"PATH": os.environ["PATH"], "COLLARETTE_KEY": KEY}
    job = json.loads(subprocess.check_output(["sh", "-c", command], env=variables))
    client.delete(job["links"]["self"])
    assert job["request"] == database["request"]


def test_the_curl_command_keeps_text_as_text(page):
    source = 'it\'s "$HOME" `pwd` \\ é'
    page.goto("/#/users")
    page.evaluate("s => location.hash = `#/design?source=${encodeURIComponent(s)}`", source)
    last_argument = 'curl() { for last; do :; done; printf %s "$last"; }\n'
    body = subprocess.check_output(["sh", "-c", last_argument + page.locator("pre").inner_text()])
    assert json.loads(body)["source"] == source
