"""A report of models with hostile names, in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from checkout import Checkout
from tables import classified

pytestmark = pytest.mark.xdist_group("report")
NAMES = ["<script>alert(1)</script>", "$x^$", "a_b & c", "=1+1", "通义千问", "{{ 7*7 }}"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    table = classified(np.random.default_rng(0), np.linspace(0.9, 0.4, 6), 200, 4, tasks=2)
    table["model"] = table["model"].map({f"m{i}": name for i, name in enumerate(NAMES)})
    table["task"] = table["task"].map({"t0": "<img src=x>", "t1": "$\\oops{"})
    table.assign(flaw=np.where(table["item"] < "i00020", "<b>", None)).to_parquet(
        folder / "in.parquet"
    )
    checkout = Checkout(folder, {"benchmarks": [{"name": "odd", "path": "in.parquet"}]})
    output = checkout.run()
    assert "missing from font" not in output
    return checkout


@pytest.mark.parametrize("width", [1200, 390])
def test_the_page_works_offline_and_sorts(built, chromium, width):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": width, "height": 800}
        )
        trouble, requests = [], []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda message: trouble.append(message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((built.folder / "results/index.html").as_uri())
        page.click("text=odd")
        assert NAMES[0] in page.inner_text("header")
        table = page.locator("table").first
        models = table.locator("tbody td:first-child")
        assert models.all_inner_texts() == NAMES
        table.get_by_role("button", name="score", exact=True).click()
        assert models.all_inner_texts() == NAMES[::-1]
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert "replicate" in page.inner_text("#skipped + ul")
    assert trouble == []
    assert [url.rsplit("/", 1)[1] for url in requests if not url.startswith("data:")] == [
        "index.html",
        "report.html",
    ]


def test_snakemakes_own_report_has_captions(built):
    built.run("--report", "all.html")
    assert "predictions held fixed" in (built.folder / "all.html").read_text()
