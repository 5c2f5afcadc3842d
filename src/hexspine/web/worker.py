"""A process that answers the server's requests, one at a time, so that no cache is ever shared between threads.

A message in either direction is a line of words, the last being a length, and then that many bytes.
A request's words are its route and the seconds of processor time that it may take; a reply's word is its status.
"""

import _thread
import json
import os
import signal
import sys
import threading
import time
import traceback
from math import inf
from types import FrameType

from hexspine.core import odds
from hexspine.web.api import handle

OVERDUE = 0
"""The status of a request that was put aside, having used up its time."""

_TICK_SECONDS = 0.005
_SHOT = {"question": "asl.shot", "gun": "PaK 38", "at": "T-34 M41", "range": 8}
_WARM_UP = (("catalog", {}), ("ask", _SHOT), ("view", {"fields": _SHOT}))


class _Overdue(BaseException):
    """Not an Exception, so that nothing between the solver and the worker catches it."""


class _Alarm:
    """Interrupts the solver once a request has used up its time.

    Only the solver's own code is interrupted: it caches a result when that is whole, so nothing is left half made.
    """

    def __init__(self) -> None:
        self._deadline = inf
        self._armed = threading.Event()
        # Windows has no timer signal. This also makes the worker ignore Ctrl-C, and leave when the server does.
        signal.signal(signal.SIGINT, self._ring)
        threading.Thread(target=self._watch, daemon=True).start()

    def answer_within(self, seconds: float, route: str, body: bytes) -> tuple[int, str]:
        self._deadline = time.process_time() + seconds
        if seconds < inf:
            self._armed.set()
        try:
            return handle(route, body)
        except _Overdue:
            return OVERDUE, ""
        finally:
            self._armed.clear()

    def _watch(self) -> None:
        while self._armed.wait():
            time.sleep(_TICK_SECONDS)
            if time.process_time() > self._deadline:
                _thread.interrupt_main()

    def _ring(self, _signal: int, frame: FrameType | None) -> None:
        if frame and frame.f_globals is vars(odds) and time.process_time() > self._deadline:
            raise _Overdue


def _reply(alarm: _Alarm, seconds: float, route: str, body: bytes) -> tuple[int, str]:
    try:
        return alarm.answer_within(seconds, route, body)
    except Exception:
        traceback.print_exc()
        return 500, json.dumps({"error": "hexspine failed on this request. The server's terminal has the details."})


def main(background: bool) -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    alarm = _Alarm()
    if background and sys.platform != "win32":
        os.nice(10)
    for route, fields in _WARM_UP:
        _reply(alarm, inf, route, json.dumps(fields).encode())
    replies.write(b"200 0\n")
    replies.flush()
    for line in requests:
        route, seconds, length = line.decode().split()
        status, text = _reply(alarm, float(seconds), route, requests.read(int(length)))
        content = text.encode()
        replies.write(b"%d %d\n%b" % (status, len(content), content))
        replies.flush()


if __name__ == "__main__":
    try:
        main("--background" in sys.argv)
    except BrokenPipeError:
        os._exit(0)  # The server has gone, and a normal exit would try to flush to it.
