"""ASL's questions."""

from collections.abc import Iterator

from benchmarks import icepool_asl
from benchmarks.measuring import Row, beside, cold, fractions, within

AT_A_TANK = {
    "question": "asl.shot",
    "gun": {"caliber": "50L", "nation": "german", "rof": 3},
    "target_vehicle": {"armor": "11/6", "turret": "-F/+SR", "crew_survival": 5},
    "target_facing": "side",
    "range": 8,
}
ITS_NUMBERS = icepool_asl.ArmorShot(to_hit=9, drm=0, basic=13, hull=7, turret=5, rof=3)
FACTS = ("hit", "location", "vehicle", "crew", "rof", "marker", "gun")
HE = {"question": "asl.shot", "gun": "german 105 ART ROF1", "range": 6, "terrain": "woods"}
FIRE = {"question": "asl.fire", "firers": "4-6-7 4-6-7 MMG 9-1", "range": 3}
TWELVE = "4-4-7 4-4-7 4-4-7 4-4-7 4-4-7 4-5-8 4-2-6 5-2-7 2-3-7 2-2-8 9-1 8-0"
HMG = {"question": "asl.fire", "firers": "4-6-7 HMG", "range": 3, "repeat": True}
DUEL = {
    "question": "asl.duel",
    "attacker": {"gun": "PzKpfw IVH", "firer": "CE non-stopped"},
    "defender": {"gun": "russian 57LL AT ROF3", "hexspines": 2},
    "range": 2,
}


def rows() -> Iterator[Row]:
    run = AT_A_TANK | {"repeat": True}

    def every_fact() -> object:
        answer = cold(run)
        return {fact: fractions(answer, fact) for fact in FACTS}

    yield beside(
        "`repeat` at a tank, beside icepool on the same seven facts",
        every_fact,
        lambda: icepool_asl.every_fact_while_rof_lasts(ITS_NUMBERS, survival=5),
        times=5,
    )
    yield beside(
        "The same whole answer, beside icepool on `vehicle` alone",
        lambda: fractions(cold(run), "vehicle"),
        lambda: icepool_asl.while_rof_lasts(ITS_NUMBERS),
        times=0,
    )
    yield within("One shot at a tank", AT_A_TANK, 20)
    yield within("HE at a squad", HE | {"at": "4-4-7"}, 20)
    yield within("`repeat` at a tank", run, 100)
    yield within("HE at six units, one a leader", HE | {"at": "4-4-7 4-5-8 5-2-7 2-3-7 2-2-8 9-1"}, 300)
    yield within("HE at six units, two of them leaders", HE | {"at": "4-4-7 4-5-8 5-2-7 2-3-7 9-1 8-0"}, 300)
    yield within("Fire at one squad", FIRE | {"at": "4-4-7"}, 20)
    yield within("Fire at three squads and a leader", FIRE | {"at": "4-4-7 4-5-8 5-2-7 8-1"}, 200)
    yield within("Fire at twelve units, two of them leaders", FIRE | {"at": TWELVE, "range": 1}, 500)
    yield within("A Gun Duel that the dice decide", DUEL, 200)
    yield within("An HMG fires on at one squad", HMG | {"at": "4-4-7"}, 1000)
    yield within("An HMG fires on at two squads and a leader", HMG | {"at": "4-4-7 4-4-7 8-1"}, 1000, exact=False)
    heaviest = {"firers": "4-6-7 HMG " * 4, "at": "4-4-7 " * 14 + "10-3 9-2 9-1 8-1 8-0 7-0"}
    yield within("Four HMG fire on at twenty units, six of them leaders", HMG | heaviest, 3000, exact=False)
