import socket

import pytest
from playwright.sync_api import expect, sync_playwright

from scpg.demo.page import launch
from scpg.drawing import MARK_COLOUR

FLAGS = "--disable-quic --disable-background-networking --disable-component-update --disable-sync".split()


@pytest.fixture(scope="module")
def page(paraphraser, chromium):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    served = launch(paraphraser, port)
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium, args=FLAGS).new_page()
        page.route(lambda url: not url.startswith(served.local_url), lambda route: route.abort())
        page.set_default_timeout(120_000)
        expect.set_options(120_000)
        page.goto(served.local_url)
        yield page
    served.close()


def ask(page, source):
    page.get_by_label("Source").fill(source)
    page.get_by_role("button", name="Paraphrase").click()


def test_results_are_ranked_and_the_matching_parts_marked(page):
    ask(page, "The dog chased the cat.")
    expect(page.locator(".result .text").first).to_have_text("The cat was chased by the dog.")
    expect(page.locator(".result")).to_have_count(3)
    source, ours, theirs = page.locator(".result").first.locator("figure").all()
    assert source.bounding_box()["y"] == ours.bounding_box()["y"] == theirs.bounding_box()["y"]
    assert "aunt" in theirs.text_content()
    marked = [figure.locator(f'text[fill="{MARK_COLOUR}"]').all_text_contents() for figure in (ours, theirs)]
    assert marked[0] == marked[1]
    assert "VBN" in marked[0] and "cat" not in marked[0]


def test_a_users_text_stays_text(page):
    markup = '<img src=x onerror="document.title=1">'
    ask(page, f"The dog chased {markup} and ${{1+1}}.")
    expect(page.locator(".result .text").first).to_contain_text(markup)
    expect(page.locator(".result .text").first).to_contain_text("${1+1}")
    assert (page.locator("#results img").count(), page.title()) == (0, "scpg")


def test_a_mistake_is_explained(page):
    ask(page, " ")
    expect(page.locator("#results [role=alert]")).to_contain_text("blank")
