"""Following, browsing, validating, cancelling and deleting jobs."""

import io
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from collarette.core import images
from tests.page.visiting import button, confirm, job_ids, settled, shown_job
from tests.zips import parsed


def rows(client, job):
    return parsed(client.get(f"{job['links']['files']}/eyes.csv").content)


def test_a_database_is_browsed_without_reading_its_whole_table(page, client, database):
    names = [f"{row['identity']} · {row['sample']}" for row in rows(client, database)]
    statuses = []
    page.on("response", lambda r: r.url.endswith("eyes.csv") and statuses.append(r.status))
    page.goto(f"/#/jobs/{database['id']}")
    captions = page.locator(".tile .name")
    expect(captions).to_have_text(names[:12])
    for step, first, last in [("Next", 12, 24), ("Next", 24, 30), ("Previous", 12, 24)]:
        button(page, step).click()
        expect(captions).to_have_text(names[first:last])
        expect(page.locator(".pager")).to_contain_text(f"{first + 1}\N{EN DASH}{last} of 30")
    for key, shown in [("End", names[-12:]), ("Home", names[:12])]:
        page.get_by_role("slider").press(key)
        expect(captions).to_have_text(shown)
    assert set(statuses) == {206}


def test_the_table_is_cut_into_rows_at_any_offset(page, client, database):
    page.goto("/#/users")
    forward, backward, jumps = page.evaluate(
        """async (job) => {
            const { openTable } = await import("/static/api/table.js");
            const table = await openTable(job, "eyes.csv");
            const { end } = await table.after(table.start, 1);
            const jumps = [-2, -1, 0, 1].map((by) => table.after(end + by, 1));
            const all = [table.after(table.start, 1000), table.before(table.end, 1000)];
            const rows = (pages) => Promise.all(pages.map(async (page) => (await page).rows));
            return [...(await rows(all)), (await rows(jumps)).flat()];
        }""",
        database,
    )
    expected = rows(client, database)
    assert forward == backward == expected
    assert jumps == [expected[at] for at in (1, 1, 1, 2)]


def test_the_tint_lies_where_the_mask_does(page, client, database):
    row = rows(client, database)[0]
    mask = images.decode(client.get(f"{database['links']['files']}/{row['mask']}").content)
    page.goto(f"/#/jobs/{database['id']}")
    button(page, "Masks").click()
    settled(page)
    eye = page.locator(".tile .eye").first
    shot = np.asarray(Image.open(io.BytesIO(eye.screenshot())).convert("RGB").resize(mask.T.shape))
    green, clear = shot[..., 1].astype(int) - shot[..., 0] > 25, mask == 255
    assert (green & clear).sum() / (green | clear).sum() > 0.85


def test_an_eye_is_inspected_by_keyboard(page, client, database):
    table = rows(client, database)
    page.goto(f"/#/jobs/{database['id']}")
    tile, dialog = page.locator(".tile").first, page.get_by_role("dialog")
    tile.press("Enter")
    page.keyboard.press("ArrowRight")
    expect(dialog).to_have_accessible_name(table[1]["image"])
    expect(dialog.locator(".meter .number").first).to_have_text(
        f"{float(table[1]['usable_area']):.3g}"
    )
    expect(dialog.get_by_role("img", name="Interaction map")).to_be_visible()
    page.keyboard.press("Escape")
    expect(tile).to_be_focused()


def test_a_long_job_is_followed_cancelled_and_deleted(page, client):
    job = client.start("/synthesize", json={"identities": 5000, "samples": 4, "camera": "close"})
    page.goto(f"/#/jobs/{job['id']}")
    expect(page.locator(".progress")).to_contain_text(re.compile(r"About .+ left.+ of 20,000"))
    page.get_by_role("link", name="Jobs").click()
    row = page.get_by_role("row").filter(has_text=job["id"][:8])
    button(row, "Cancel").click()
    confirm(page, "Cancel the job")
    expect(row).to_contain_text("Cancelled")
    assert client.get(job["links"]["self"]).json()["status"] == "cancelled"

    page.get_by_label("Status").select_option("cancelled")
    expect(page.locator("tbody tr")).to_have_count(1)
    button(row, "Delete").click()
    confirm(page, "Keep it")
    assert job["id"] in job_ids(client)
    button(row, "Delete").click()
    confirm(page, "Delete")
    expect(page.get_by_text("No such jobs")).to_be_visible()
    assert job["id"] not in job_ids(client)
    page.goto(f"/#/jobs/{job['id']}")
    expect(page.locator("main .notice")).to_contain_text("job")


def test_a_validation_opens_its_report(page, client, database):
    page.goto(f"/#/jobs/{database['id']}")
    page.locator("main").get_by_role("link", name="Validate").click()
    page.get_by_text("Options").click()
    page.get_by_label("Ground truth").check()
    button(page, "Validate").click()
    job = client.wait(shown_job(page, client))
    assert (job["request"]["database"], job["request"]["ground_truth"]) == (database["id"], True)
    expect(page.locator(".verdict")).to_contain_text(job["result"]["summary"])
    with page.expect_popup() as report:
        button(page, "Open the report").click()
    expect(report.value.locator("body")).to_contain_text(job["result"]["checks"][0]["message"])
