"""The page from `stroop plot -o FIGURE.html`, in headless Chromium with a real pointer."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
OFFLINE += ["--disable-component-update", "--disable-sync", "--no-first-run"]
RING_TIP = re.compile(r"ring, N = (\d+), P = (\d+)\ncapacity (\d+) \(exact\)")

Show = Callable[[str], Page]


def stroop(folder: Path, arguments: str) -> None:
    command = [os.path.abspath(os.environ["STROOP"]), *arguments.split()]
    subprocess.run(command, cwd=folder, check=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("page")
    stroop(folder, "sweep --ensemble ring,hub --n 1:12 --p all -o exact.h5")
    stroop(folder, "sweep --n 200,300 --p 6,9 --samples 1 --budget 0 -o open.h5")
    return folder


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert path, f"none of {BROWSERS} is on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def show(browser: Browser, folder: Path, tmp_path: Path) -> Iterator[Show]:
    """Plots and opens a page, which must raise no error and ask for no other file."""
    page = browser.new_page(viewport={"width": 1000, "height": 800}, offline=True)
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("request", lambda request: requests.append(request.url))
    file = tmp_path / "figure.html"

    def plot(arguments: str) -> Page:
        stroop(folder, f"plot {arguments} -o {file}")
        page.goto(file.as_uri())
        return page

    yield plot
    page.close()
    assert errors == []
    assert requests == [file.as_uri()]


def point_at(area: Locator, across: float, down: float) -> str:
    """The tip that shows with the pointer at these shares of the area's width and height."""
    box = area.bounding_box()
    assert box
    x, y = box["x"] + across * box["width"], box["y"] + down * box["height"]
    area.page.mouse.move(x, y)
    tip = area.page.get_by_role("tooltip")
    return tip.inner_text() if tip.is_visible() else ""


def pictures(page: Page) -> list[tuple[float, ...]]:
    """The corners of each surface's polygons, in the order in which they are painted."""
    surfaces = page.locator(".surface").all()
    script = "all => all.map(p => p.getAttribute('points')).join(' ')"
    points = [one.locator("polygon").evaluate_all(script) for one in surfaces]
    return [tuple(map(float, re.split("[ ,]", text))) for text in points]


def drag(area: Locator, right: int, down: int) -> None:
    box = area.bounding_box()
    assert box
    x, y, mouse = box["x"] + 50, box["y"] + 50, area.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + right, y + down, steps=2)
    mouse.up()


def test_hovering_gives_the_capacity_of_the_cell_from_any_side(show: Show) -> None:
    ring = show("exact.h5").locator(".surface").first
    for _ in range(2):
        spots = [(x / 10, y / 10) for x in (4, 5, 6, 7) for y in (5, 6, 7)]
        tips = {point_at(ring, *spot) for spot in spots} - {""}
        assert len(tips) >= 4
        for tip in tips:
            match = RING_TIP.fullmatch(tip)
            assert match, tip
            n, p, capacity = map(int, match.groups())
            assert p <= n and capacity == 2 * n // (p + 1)
        assert point_at(ring, 0.02, 0.02) == ""
        drag(ring, 300, 60)


def test_surfaces_turn_together_and_reset(show: Show) -> None:
    page = show("exact.h5")
    ring, home = page.locator(".surface").first, pictures(page)
    assert len(set(home)) == 2
    drag(ring, 200, 40)
    dragged = pictures(page)
    assert not set(dragged) & set(home)
    page.keyboard.press("ArrowLeft")
    assert not set(pictures(page)) & set(dragged + home)
    ring.dblclick()
    for now, then in zip(pictures(page), home, strict=True):
        assert now == pytest.approx(then, abs=0.1)


@pytest.mark.parametrize("kind", ["surface", "heatmap", "slices", "scaling"])
def test_an_inexact_cell_gives_its_bracket(show: Show, kind: str) -> None:
    page = show(f"open.h5 --kind {kind}")
    expect(page.get_by_text("not exact: lower bound")).to_be_visible()
    hollow_dot = page.locator('circle[fill="#ffffff"]').first
    area = hollow_dot if kind in ("slices", "scaling") else page.locator("svg")
    tips = (point_at(area, 0.4, down) for down in (0.5, 0.4, 0.3, 0.2))
    match = re.search(r"capacity ([\d.]+) to ([\d.]+) \(not exact\)", "".join(tips))
    assert match and float(match[1]) < float(match[2])
