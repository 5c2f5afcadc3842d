"""Personnel counters (A1), and the state that a unit is in."""

import itertools
from typing import Any, Literal, NamedTuple

from hexspine.asl.charts import Charts
from hexspine.asl.infantry.listing import SIZES, Listed
from hexspine.asl.nations import Nation
from hexspine.core.ruling import Remarks

Size = Literal["squad", "HS", "crew", "leader", "hero", "dummy"]
Status = Literal["good order", "pinned", "broken", "berserk", "surrendered", "eliminated"]

MAX_MORALE = 10


class Counter:
    """What is printed on a unit, and what it can turn into. There is one object for each, hashed by identity."""

    def __init__(self, name: str, size: Size, nation: Nation, grade: str, morale: int, broken_morale: int) -> None:
        self.name, self.size, self.nation, self.grade = name, size, nation, grade
        self.morale, self.broken_morale = morale, broken_morale
        self.is_single_man = size in ("leader", "hero")
        factors = [int(factor) for factor in name.split("-")] if size in SIZES else [int(size == "hero"), 4]
        self.firepower, self.range = factors[:2]
        self.leadership = int(name[-2:]) if size == "leader" else 0
        self.traits: frozenset[str] = frozenset()
        self.heat_of_battle = 0
        self.half: Counter | None = None
        self.worse: Counter | None = None
        self.better: Counter | None = None

    @property
    def half_squads(self) -> int:
        return {"squad": 2, "HS": 1, "crew": 1}.get(self.size, 0)


class Unit(NamedTuple):
    counter: Counter
    status: Status = "good order"
    wounded: bool = False
    fanatic: bool = False
    replaced: bool = False
    """It has been replaced for failing a check by more than its ELR."""

    @property
    def morale(self) -> int:
        if self.status == "berserk":
            return MAX_MORALE
        printed = self.counter.broken_morale if self.status == "broken" else self.counter.morale
        return min(printed - self.wounded + self.fanatic, MAX_MORALE)

    @property
    def leadership(self) -> int:
        return self.counter.leadership + self.wounded

    @property
    def is_leader(self) -> bool:
        return self.counter.size == "leader"

    @property
    def is_gone(self) -> bool:
        return self.status in ("eliminated", "surrendered")

    def now(self, status: Status) -> "Unit":
        return Unit(self.counter, status, self.wounded, self.fanatic, self.replaced)


def unit_of(listed: Listed, nation: Nation, charts: Charts, remarks: Remarks) -> Unit:
    """The unit that a player listed, which must be Personnel or a dummy."""
    words = listed.words
    size = next(filter(words.__contains__, SIZES), "")
    key = (nation, listed.counter, size, "conscript" if "conscript" in words else "")
    if key not in charts.counters:
        if len(charts.counters) > 2_000:
            charts.counters.clear()
        charts.counters[key] = _make_counter(listed, size, nation, charts.units)
    counter, doubt = charts.counters[key]
    if doubt:
        remarks.note(doubt)
    if nation == "japanese":
        remarks.note("Japanese step-reduction and their leaders' rules (G1) are not covered: these units break.")
    statuses: tuple[Status, ...] = ("broken", "pinned", "berserk")
    status: Status = next(filter(words.__contains__, statuses), "good order")
    return Unit(counter, status, "wounded" in words, "fanatic" in words)


def _make_counter(listed: Listed, size: str, nation: Nation, chart: dict[str, Any]) -> tuple[Counter, str]:
    """The counter, and what the answer must say if it is not in the chart."""
    name = listed.counter
    if listed.is_leader:
        return _leader(name, nation, chart)
    if not listed.is_multi_man:
        return Counter(name, "hero" if name == "hero" else "dummy", nation, "elite", 9, 9), ""
    crews = chart["crews"].get(nation, chart["crews"]["german"])
    morale = int(name.split("-")[2])
    if size == "crew" or (not size and name in crews):
        return Counter(name, "crew", nation, "elite", morale, crews.get(name, morale)), ""
    for owner in dict.fromkeys([nation, *chart["squads"]]):
        for counter in _squads(chart["squads"].get(owner, {}), nation, chart):
            graded = counter.grade == "conscript" or "conscript" not in listed.words
            if counter.name == name and size in ("", counter.size) and graded:
                if owner == nation:
                    return counter, ""
                return counter, (
                    f"There is no {nation.title()} {name} in our table, so it has the class, broken morale and "
                    f"replacement of the {owner.title()} one. Check the nation."
                )
    return _unlisted(listed, size, nation, chart)


def _unlisted(listed: Listed, size: str, nation: Nation, chart: dict[str, Any]) -> tuple[Counter, str]:
    firepower, reach, morale = map(int, listed.counter.split("-"))
    grade = "conscript" if "conscript" in listed.words else "elite" if morale >= 8 else "first line"
    is_squad = size == "squad" or (not size and firepower >= 3)
    half = f"{-(-firepower // 2)}-{reach}-{morale}" if is_squad else listed.counter
    broken = morale - (grade == "conscript")
    row = {"class": grade, "broken": broken, "half": half, "half_broken": broken - 1}
    counter = _squads({listed.counter: row}, nation, chart)[0 if is_squad else 1]
    counter.worse = None if grade == "conscript" else counter
    return counter, (
        f"The {listed.counter} is not in our table. It is taken as a {grade} {counter.size} with broken morale "
        f"{counter.broken_morale}, and keeps its factors if replaced."
    )


def _squads(rows: dict[str, Any], nation: Nation, chart: dict[str, Any]) -> list[Counter]:
    """One nation's squads and then their half-squads, linked to one another."""
    squads: dict[str, Counter] = {}
    halves: dict[str, Counter] = {}
    for name, row in rows.items():
        grade = row["class"]
        squads[name] = Counter(name, "squad", nation, grade, int(name.split("-")[2]), row["broken"])
        halves[name] = Counter(row["half"], "HS", nation, grade, int(row["half"].split("-")[2]), row["half_broken"])
        squads[name].half = halves[name]
        squads[name].traits = frozenset(row.get("traits", "").split())
        halves[name].traits = squads[name].traits - {"assault", "spraying"}
    for name, row in rows.items():
        for kind in (squads, halves):
            kind[name].worse, kind[name].better = kind.get(row.get("worse")), kind.get(row.get("better"))
            kind[name].heat_of_battle = chart["heat_of_battle"].get(nation, 0) - (row["class"] == "elite")
    return [*squads.values(), *halves.values()]


def _leader(name: str, nation: Nation, chart: dict[str, Any]) -> tuple[Counter, str]:
    names = next((chart[ladder] for ladder in ("leaders", "commissars") if name in chart[ladder]), [name])
    ladder = [Counter(each, "leader", nation, "elite", int(each[:-2]), int(each[:-2])) for each in names]
    for better, worse in itertools.pairwise(ladder):
        better.worse, worse.better = worse, better
    for counter in ladder:
        counter.heat_of_battle = chart["heat_of_battle"].get(nation, 0) - 1
        counter.traits = frozenset(["commissar"] if name in chart["commissars"] else [])
    doubt = f"The {name} is not in our table of leaders, so he is never replaced." if len(ladder) == 1 else ""
    if name in chart["commissars"]:
        doubt = f"The {name} is taken as a commissar: he gives the units with him +1 morale (A25.221)."
    return ladder[names.index(name)], doubt
