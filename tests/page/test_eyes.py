"""Dropping in eyes, and the users made from them."""

from urllib.parse import quote

import numpy as np
from playwright.sync_api import expect

from collarette.core import images
from tests.page.visiting import button, confirm, drop, job_ids, settled
from tests.service.harness import eyes
from tests.service.servers import until
from tests.zips import write_folder

ODD_NAME = "<b>Zoë</b> & co/#1? 100%"


def test_an_image_shows_what_was_found_and_is_deleted(page, client):
    before, name = job_ids(client), "=<i>a, b.png"
    page.goto("/#/eyes")
    blank = images.encode(np.full((240, 320), 128, np.uint8))
    drop(page, {name: next(iter(eyes().values())), "blank.png": blank})
    found, refused = (page.locator("article").nth(at) for at in (0, 1))
    expect(found.get_by_role("heading", level=2)).to_have_text(name)
    for picture in (name, f"Strip of {name}"):
        expect(found.get_by_role("img", name=picture, exact=True)).to_be_visible()
    expect(found.get_by_role("img", name="Interaction map")).to_be_visible()
    expect(found).to_contain_text("Usable area")
    expect(refused.get_by_role("alert")).to_contain_text("iris")

    button(page, "Delete").click()
    confirm(page, "Delete")
    expect(page.get_by_text("No images yet")).to_be_visible()
    until(lambda: job_ids(client) <= before)
    drop(page, {"notes.txt": b"not an image"})
    expect(page.locator("main .notice")).to_contain_text("image")


def test_a_user_is_enrolled_verified_identified_and_deleted(page, client):
    first, second, stranger, *_ = eyes().values()
    page.goto("/#/eyes")
    answer = page.locator(".verdict h2")

    def ask(image, verb, expected):
        drop(page, {"eye.png": image})
        button(page, verb).click()
        expect(answer).to_have_text(expected)

    drop(page, {"eye.png": first})
    button(page, "Enrol").click()
    expect(page.locator(".fault")).to_contain_text("name")
    page.get_by_label("User", exact=True).fill(ODD_NAME)
    ask(first, "Enrol", "Enrolled")
    ask(stranger, "Verify", "No match")
    ask(second, "Verify", "Match")
    ask(stranger, "Identify", "Nobody")
    ask(second, "Identify", ODD_NAME)

    answer.get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(ODD_NAME)
    expect(page.get_by_role("img", name="cliques")).to_be_visible()
    page.get_by_role("link", name="Users").click()
    row = page.get_by_role("row").filter(has_text=ODD_NAME)
    button(row, "Delete").click()
    confirm(page, "Delete")
    expect(row).to_have_count(0)
    assert client.get(f"/users/{quote(ODD_NAME, safe='')}").status_code == 404


def test_a_dragged_folder_keeps_its_labels_and_a_pasted_image_replaces_it(page, client, tmp_path):
    write_folder(tmp_path, eyes())
    page.goto("/#/eyes")
    box = page.locator(".dropzone").bounding_box()
    dragged = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    mouse = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": box["x"] + 20, "y": box["y"] + 20, "data": dragged}
        mouse.send("Input.dispatchDragEvent", event)
    expect(page.locator(".tile .eye")).to_have_count(6)
    (job,) = client.get("/jobs?kind=localize&limit=1").json()["items"]
    assert client.wait(job)["result"]["labels"]["identities"] == 3

    page.context.grant_permissions(["clipboard-write"])
    page.evaluate(
        """(bytes) => {
            const png = new Blob([new Uint8Array(bytes)], { type: "image/png" });
            return navigator.clipboard.write([new ClipboardItem({ [png.type]: png })]);
        }""",
        list(next(iter(eyes().values()))),
    )
    page.keyboard.press("Control+V")
    expect(page.get_by_role("img", name="Strip of image.png")).to_be_visible()


def test_a_folder_is_enrolled_and_learned_from(page, client, tmp_path):
    write_folder(tmp_path, eyes(seed=6))
    page.goto("/#/eyes")
    page.locator("[webkitdirectory]").set_input_files(tmp_path)
    expect(page.locator(".tile .eye")).to_have_count(6)
    button(page, "Enrol every identity").click()
    expect(page.locator(".verdict")).to_contain_text("6 images added to 3 users")

    page.get_by_role("link", name="Use as a source").click()
    expect(page.get_by_role("radio", name="MRF")).to_be_checked()
    expect(page.get_by_label("Source").locator("option:checked")).to_contain_text("6 images")
    settled(page)
    expect(page.locator(".preview .eye")).to_have_count(6)
