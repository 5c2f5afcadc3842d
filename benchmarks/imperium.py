"""New Imperium's questions."""

from collections.abc import Iterator

from icepool import d3

from benchmarks import icepool_imperium
from benchmarks.measuring import Row, beside, cold, fractions, within

BURST = {"question": "imperium.shot", "weapon": "heavy bolter", "range": 18}


def rows() -> Iterator[Row]:
    yield within("A heavy bolter burst", BURST, 20)
    yield beside(
        "The same whole answer, beside icepool on `fate` alone",
        lambda: fractions(cold(BURST), "fate"),
        lambda: icepool_imperium.fate(2, 4, 2, 7, d3, 1, 6),
        times=0,
    )
