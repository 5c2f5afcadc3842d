"""The server, started by its own command on loopback. The clients share its cores."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import count
from statistics import median, quantiles
from threading import Event
from time import perf_counter, sleep
from typing import Any, NamedTuple

from benchmarks.measuring import Row

SLOW = {
    "question": "asl.fire",
    "firers": " ".join(["4-6-7 HMG"] * 4),
    "at": " ".join(["4-4-7 4-5-8 5-2-7 2-3-7 8-1"] * 4),
    "range": 3,
    "repeat": True,
}
TAP_MS = 100
SLOW_CLIENTS = 4
CLIENTS = 20
LOAD_SECONDS = 60


class Reply(NamedTuple):
    answered: bool
    milliseconds: float


@contextmanager
def _server() -> Iterator[int]:
    command = [sys.executable, "-m", "hexspine", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield int(re.findall(r":(\d+)/", process.stdout.readline() if process.stdout else "")[0])
        finally:
            process.terminate()


def _connect(port: int) -> closing[HTTPConnection]:
    return closing(HTTPConnection("127.0.0.1", port, timeout=120))


def _post(connection: HTTPConnection, path: str, body: Mapping[str, Any]) -> Reply:
    start = perf_counter()
    try:
        connection.request("POST", path, json.dumps(body).encode())
        response = connection.getresponse()
        answered = bool(response.read()) and response.status == 200
    except (OSError, HTTPException):
        connection.close()
        answered = False
    return Reply(answered, 1000 * (perf_counter() - start))


def _tap(connection: HTTPConnection, place: int) -> Reply:
    """Each tap changes the shot, as a player's does. There are 240 before they repeat."""
    fields = {
        "question": "asl.shot",
        "gun": "PaK 38",
        "at": "T-34 M41",
        "range": 1 + place % 20,
        "target_facing": ("front", "side", "rear")[place % 3],
        "hexspines": place // 60 % 4,
    }
    return _post(connection, "/page/view", {"fields": fields})


def _times(replies: list[Reply]) -> tuple[str, float]:
    times = [reply.milliseconds for reply in replies]
    most = quantiles(times, n=20)[-1]
    return f"median {median(times):.0f} ms, 95% within {most:.0f} ms", most


def _taps_row(what: str, replies: list[Reply]) -> Row:
    figure, most = _times(replies)
    return Row(what, figure, f"95% under {TAP_MS} ms", most < TAP_MS and all(reply.answered for reply in replies))


def _beside_slow_questions(port: int) -> Row:
    done = Event()

    def keep_asking() -> list[Reply]:
        replies = []
        with _connect(port) as connection:
            while not done.is_set():
                replies.append(_post(connection, "/api/ask", SLOW))
        return replies

    with ThreadPoolExecutor(SLOW_CLIENTS) as pool, _connect(port) as connection:
        clients = [pool.submit(keep_asking) for _ in range(SLOW_CLIENTS)]
        taps = []
        for place in range(60, 160):
            sleep(0.05)
            taps.append(_tap(connection, place))
        done.set()
    slow = [reply for client in clients for reply in client.result()]
    row = _taps_row(f"A tap while {SLOW_CLIENTS} clients keep asking slow questions", taps)
    return row._replace(
        figure=f"{row.figure}; the slow ones took {median(reply.milliseconds for reply in slow) / 1000:.1f} s",
        met=row.met and all(reply.answered for reply in slow),
    )


def _under_load(port: int) -> Row:
    end = perf_counter() + LOAD_SECONDS

    def keep_tapping(client: int) -> Iterator[Reply]:
        with _connect(port) as connection:
            for place in count(12 * client):
                if perf_counter() > end:
                    return
                yield _tap(connection, place)

    with ThreadPoolExecutor(CLIENTS) as pool:
        replies = [reply for own in pool.map(list, map(keep_tapping, range(CLIENTS))) for reply in own]
    errors = sum(not reply.answered for reply in replies)
    figure = f"{errors} errors in {len(replies):,} requests, {_times(replies)[0]}"
    return Row(f"{CLIENTS} clients tapping without pause for {LOAD_SECONDS} s", figure, "no errors", not errors)


def rows() -> Iterator[Row]:
    with _server() as port:
        with _connect(port) as connection:
            first, *taps = (_tap(connection, place) for place in range(60))
        met = first.answered and first.milliseconds < TAP_MS
        yield Row("The first tap after `hexspine serve`", f"{first.milliseconds:.0f} ms", f"under {TAP_MS} ms", met)
        yield _taps_row("An ordinary tap, served", taps)
        yield _beside_slow_questions(port)
        yield _under_load(port)
