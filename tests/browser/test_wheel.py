import os
import shutil
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.driver import PATIENCE_SECONDS, Server
from tests.support import ROOT


def test_the_wheel_runs_outside_the_checkout(visit, tmp_path, tiny, topics_csv):
    source, site = tmp_path / "source", tmp_path / "site"
    litter = shutil.ignore_patterns(".git", ".venv", ".*_cache", "build", "*.egg-info", "work")
    shutil.copytree(ROOT, source, ignore=litter)
    limit = {"timeout": 2 * PATIENCE_SECONDS}
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, source], check=True, **limit)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", site, wheel], check=True, **limit)
    shutil.rmtree(source)

    installed, program = {"PYTHONPATH": str(site)}, str(site / "bin" / "textstrata")
    outside = {"cwd": tmp_path, "env": os.environ | installed, "text": True, **limit}
    where = "import textstrata.engine as e; print(e.__file__)"
    assert subprocess.check_output([sys.executable, "-c", where], **outside).startswith(str(site))
    command = [program, "cluster", topics_csv, "--k", "3", "--model", tiny]
    assert "in 3 clusters" in subprocess.check_output(command, **outside)
    with Server(tmp_path, installed, [program], cwd=tmp_path) as server:
        expect(visit("consensus", server.address).get_by_text("Clusters found")).to_be_visible()
