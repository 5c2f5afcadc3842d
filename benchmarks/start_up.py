"""A cold command, beside an empty program on the same libraries. Reading peak memory needs a Unix."""

import compileall
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import hexspine
from benchmarks.measuring import Row, milliseconds

SHOT = shlex.split('asl shot --gun "PaK 38" --at "T-34 M41" --range 8 --target-facing side --hexspines 1')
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


def peak_megabytes(*arguments: str) -> float:
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise RuntimeError(f"{arguments} failed")
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def rows() -> Iterator[Row]:
    compileall.compile_dir(Path(hexspine.__file__).parent, quiet=1)  # as pip does, and has done for the libraries
    ours, empty = milliseconds(
        lambda: peak_megabytes("-m", "hexspine", *SHOT), lambda: peak_megabytes("-c", EMPTY), rounds=15
    )
    yield Row(
        "The README's shot as a cold command",
        f"{ours:.0f} ms against {empty:.0f} ms: {ours / empty:.2f} times",
        "1.5 times at most",
        ours <= 1.5 * empty,
    )
    peak = peak_megabytes("-m", "hexspine", *SHOT)
    yield Row("Its peak memory", f"{peak:.0f} MB", "under 150 MB", peak < 150)
