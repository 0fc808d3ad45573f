"""A student's first minutes, in JupyterLab in a real browser."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
SETTINGS = {
    # Otherwise only the cells in view are in the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@contextlib.contextmanager
def jupyterlab(folder, home):
    for name, values in SETTINGS.items():
        file = home / "lab" / "user-settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    token = secrets.token_hex()
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--LabApp.extension_manager=readonly"]
    environment = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "RUNTIME", "DATA")}
    environment = os.environ | environment | {"JUPYTER_TOKEN": token}
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            while not list(home.glob("jpserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.2)
            url = json.loads(next(home.glob("jpserver-*.json")).read_text())["url"]
            yield lambda file: f"{url}lab/tree/{file.name}?token={token}"
        finally:
            server.terminate()


@pytest.mark.sweep
@pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
def test_run_all_then_answer_save_and_check(folder, tmp_path):
    mine = folder("hw2")
    with jupyterlab(mine.path, tmp_path / "home") as url_of, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
        page.set_default_timeout(90_000)
        expect.set_options(timeout=90_000)
        page.goto(url_of(mine.file))
        cells = page.locator(".jp-CodeCell")

        def run_all():
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()

        expect(page.get_by_text("| Idle")).to_be_visible()
        run_all()
        expect(cells.last).to_contain_text("0 of 20 questions pass")

        cells.filter(has_text="def glie_epsilon").locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(mine.right["glie_epsilon"])
        page.keyboard.press("ControlOrMeta+s")
        expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        run_all()
        expect(cells.last).to_contain_text("1 of 20 questions pass")
        page.screenshot(path=tmp_path / "last.png")

        expect(page.locator("b", has_text="glie_epsilon passes")).to_have_count(1)
        expect(page.locator(".jp-RenderedImage img")).to_have_count(1)
        expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
        page.locator(".jp-RenderedImage img").scroll_into_view_if_needed()
        page.screenshot(path=tmp_path / "picture.png")
