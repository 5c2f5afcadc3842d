"""The package works once installed, away from the checkout."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHOT = shlex.split('asl shot --gun "PaK 38" --at "T-34 M41" --range 8 --target-facing side --hexspines 1')
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--quiet"]


def a_wheel(folder):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def a_git_url(folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this is no git checkout")
    return f"git+{ROOT.resolve().as_uri()}"


@pytest.mark.parametrize("source", [a_wheel, a_git_url])
def test_an_installed_package_runs_the_readmes_shot(source, tmp_path):
    target = tmp_path / "site"
    subprocess.run([*PIP, "install", "--no-deps", "--target", target, source(tmp_path)], check=True)
    program = "import hexspine.cli.main as cli; print(cli.__file__); cli.main()"
    environment = os.environ | {"PYTHONPATH": str(target), "PYTHONUTF8": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-c", program, *SHOT], cwd=tmp_path, env=environment, encoding="utf-8"
    )
    assert printed.startswith(str(target)) and "Hits on 6 or less" in printed
    assert any(target.glob("*/hexspine*"))
