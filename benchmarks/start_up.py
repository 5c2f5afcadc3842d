"""A cold command, beside an empty program on the same libraries. Reading peak memory needs a Unix."""

import compileall
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import hexspine
from benchmarks.measuring import Row, milliseconds

SHOT = shlex.split('asl shot --gun "PaK 38" --at "T-34 M41" --range 8 --target-facing side --hexspines 1')
_WEIGH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
EMPTY = """
import cyclopts, platformdirs, pydantic, rich.console

class Question(pydantic.BaseModel):
    range: int

app = cyclopts.App()

@app.command
def shot(range: str):
    rich.console.Console().print(Question(range=range).range)

app(["shot", "--range", "8"])
"""


def _run(*arguments: str) -> bytes:
    return subprocess.check_output([sys.executable, *arguments])


def peak_megabytes(*arguments: str) -> float:
    """Through a small process between, since a child's peak starts at the size of its parent."""
    return int(_run("-S", "-c", _WEIGH, sys.executable, *arguments)) / (1e6 if sys.platform == "darwin" else 1e3)


def rows() -> Iterator[Row]:
    compileall.compile_dir(Path(hexspine.__file__).parent, quiet=1)  # as pip does, and has done for the libraries
    ours, empty = milliseconds(lambda: _run("-m", "hexspine", *SHOT), lambda: _run("-c", EMPTY), rounds=15)
    yield Row(
        "The README's shot as a cold command",
        f"{ours:.0f} ms against {empty:.0f} ms: {ours / empty:.2f} times",
        "1.5 times at most",
        ours <= 1.5 * empty,
    )
    peak = peak_megabytes("-m", "hexspine", *SHOT)
    yield Row("Its peak memory", f"{peak:.0f} MB", "under 150 MB", peak < 150)
