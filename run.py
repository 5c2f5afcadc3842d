"""Run hexspine from a checkout with nothing but Python: `python run.py asl shot ...` or `python run.py --test`.

The first run makes a virtual environment in .venv and installs into it; later runs reuse it.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install the checkout with these extras, unless that was done since the requirements last changed."""
    requirements = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(requirements + extras.encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    print("Setting up .venv (first run only)...", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-c", "constraints.txt", "-e", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed: see pip's message above.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what an older Python meets first)
        sys.exit("hexspine needs Python 3.11 or later.")
    if arguments[:1] == ["--test"]:
        install("[test]")
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([str(PYTHON), "-m", "hexspine", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
