import pytest
from browsing import SCREENS

from benchmarks.harness import chromium, serving


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(server, browser):
    """Opens the page as a new visitor. No visit may reach another host or raise a script error."""
    contexts, faults = [], []

    def visit(url=server.url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        allowed = ("http://127.0.0.1:", "data:", "blob:", "file:")
        page.on("request", lambda request: request.url.startswith(allowed) or faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.goto(url)
        page.wait_for_selector("#picker .choose, .result")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(params=SCREENS)
def page(request, visit):
    return visit(**SCREENS[request.param])
