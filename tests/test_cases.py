"""Labelled questions that are not ours to ship. Each names a dotted path in its answer, and the value there."""

import json
import subprocess
import sys

from hexspine.referee import question_names


def test_every_labelled_case_is_right(samples):
    files = sorted(map(str, (samples / "cases").glob("*.toml")))
    command = f"{json.dumps(sys.executable)} -m hexspine"
    for name in question_names():
        run = subprocess.run(
            [sys.executable, samples / "check-cases", "--command", command, "--question", name, *files],
            capture_output=True,
            text=True,
        )
        assert run.returncode == 0 or "no cases" in run.stderr, run.stdout + run.stderr
