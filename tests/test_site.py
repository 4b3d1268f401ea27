import re
import shutil

import pytest
from conftest import cli, refusal
from sources import SEARCH

from ttt_analysis import audit


def crawl(folder):
    pages, queue = {}, ["index.html"]
    while queue:
        if (name := queue.pop()) not in pages:
            pages[name] = (folder / name).read_text("utf-8")
            queue += re.findall(r'(?:href="|src="|url=)([^"]+)"', pages[name])
    return pages


@pytest.mark.parametrize(
    ("ai", "seat"), [("heuristic", "second"), ("heuristic-random", "second"), ("depth:2", "first")]
)
def test_a_crawl_finds_what_the_audit_finds(ai, seat, tmp_path):
    cli("site", ai, "--seat", seat, "-o", tmp_path / "site")
    pages = crawl(tmp_path / "site")
    found = audit(ai, seat=seat, freeze=0).to_dict()["seats"][seat]
    assert set(pages) == {path.name for path in (tmp_path / "site").glob("[!.]*")}
    assert len(pages) == found["positions"] + 2
    assert sum("<h1>You win" in page for page in pages.values()) == found["lost_boards"]
    assert pages["proof.html"].count("<li>") == found["games"]["lost"]
    assert not any("<script" in page for page in pages.values())


def test_size_and_rebuilding(tmp_path):
    folder = tmp_path / "site"
    assert "5,478 game pages" in cli("site", "--two-player", "--scoreboard", "-o", folder).stdout
    (folder / "CNAME").write_text("mine")
    assert "459 game pages" in cli("site", "-o", folder).stdout
    assert {path.name for path in folder.glob("[!.]*")} == {*crawl(folder), "CNAME"}
    assert sum(path.stat().st_size for path in folder.iterdir()) < 700_000


def test_refusals(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "already holds index.html" in refusal("site", "-o", tmp_path)
    assert "20,000 pages" in refusal("site", "--size", "4x4", "-o", tmp_path / "big")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_hints_faults_and_markup(write, tmp_path):
    path = write(
        "a&b.py",
        SEARCH + "def move(board, mark):\n assert not trap(board), '<script>'\n return good(board, mark)[0]",
    )
    cli("site", path, "--hints", "-o", tmp_path / "site")
    pages = crawl(tmp_path / "site")
    assert "&lt;script&gt;" in pages["px--------.html"]
    assert "a&amp;b.py" in pages["proof.html"]
    assert pages["index.html"].count(">draw</text>") == 9


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


def click(page, cells):
    for cell in cells:
        page.get_by_role("link", name=f"Play row {cell // 3 + 1} column {cell % 3 + 1}").click()
        page.wait_for_selector('h1:not(:has-text("AI\'s turn"))')
    return page.inner_text("h1")


WIN, DRAW, LOSS = (0, 8, 6, 7), (4, 2, 3, 1, 8), (1, 2, 3)


def test_playing_without_javascript(browser, tmp_path):
    cli("site", "-o", tmp_path / "a folder")
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto((tmp_path / "a folder" / "index.html").as_uri())
    for cells, ending in ((WIN, "You win"), (DRAW, "Draw"), (LOSS, "The AI wins")):
        assert click(page, cells) == ending
        page.get_by_role("link", name="New game").click()
    page.wait_for_url("**/index.html")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_url("**/px---o----.html")


def test_the_scoreboard_counts_each_game_once(browser, tmp_path):
    cli("site", "--scoreboard", "--delay", 0, "-o", tmp_path / "site")
    page = browser.new_page()
    page.goto((tmp_path / "site" / "index.html").as_uri())
    for cells in (LOSS, DRAW, WIN):
        page.get_by_role("link", name="New game").click()
        click(page, cells)
    for step in (page.reload, page.go_back, page.go_forward, page.go_back, lambda: click(page, WIN[-1:])):
        step()
        assert page.inner_text("#score") == "Player 1 / Draw 1 / AI 1"
    page.get_by_role("button", name="Reset").click()
    assert page.inner_text("#score") == "Player 0 / Draw 0 / AI 0"
