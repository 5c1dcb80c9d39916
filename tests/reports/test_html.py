import html
import json
import os
import re
import shutil
import subprocess

import pytest

from tests.project.harness import OLD_PIN, Project

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
QUIET = (
    "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync"
)
MARKUP = "<img src=x>&amp; ☃"

# The report allows no script of its own, so a page beside it looks in.
VIEWER = """<iframe src=report.html width=1000></iframe><output></output><script>
onload = () => {
  const page = frames[0].document;
  const visible = (query) =>
    [...page.querySelectorAll(query)].filter((element) => element.checkVisibility()).map((shown) => shown.textContent);
  const seen = {files: visible("summary code"), removed: visible("del"), added: visible("ins")};
  seen.areas = visible(".areas tr");
  seen.foreign = page.querySelectorAll("img, script, link").length;
  page.querySelector("#show-fix").click();
  seen.filtered = visible("summary code");
  document.querySelector("output").textContent = JSON.stringify(seen);
};
</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_report_in_a_browser(tmp_path):
    files = {"requirements.txt": f"{OLD_PIN.strip()}  # {MARKUP}\n", "<b>.js": "get('/v1/message:send')"}
    project = Project(tmp_path / "project", files)
    before = project.snapshot()
    Project(tmp_path, {"report.html": project.run("scan", "--format", "html").stdout, "viewer.html": VIEWER})
    assert project.snapshot() == before

    flags = [*QUIET.split(), "--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    browser = subprocess.run([CHROMIUM, *flags, (tmp_path / "viewer.html").as_uri()], capture_output=True, timeout=120)
    seen = json.loads(html.unescape(re.search("<output>(.*)</output>", browser.stdout.decode())[1]))

    assert seen["files"] == ["<b>.js", "requirements.txt"]
    assert seen["removed"] == [f"a2a-sdk==0.3.26  # {MARKUP}"]
    assert seen["added"] == [f"a2a-sdk>=1.4.1,<2  # {MARKUP}"]
    assert "Dependencies1100% automatic" in seen["areas"]
    assert seen["foreign"] == 0
    assert seen["filtered"] == ["<b>.js"]
