import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file, with Playwright's options for a page. Any error or request fails the test."""
    pages, trouble = [], []

    def note_request(request):
        if not (request.is_navigation_request() and request.url.startswith("file:")):
            trouble.append(request.url)

    def open_page(file, width=1200, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.set_default_timeout(10_000)
        pages.append(page)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda message: trouble.append(str(message)))
        page.on("request", note_request)
        page.goto(file.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []
