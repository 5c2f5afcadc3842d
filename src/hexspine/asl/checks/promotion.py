"""Leader creation (A18)."""

from typing import NamedTuple

from hexspine.asl.charts import Charts
from hexspine.asl.infantry.units import Unit
from hexspine.core.dice import Dice, Roll

LEADER_CREATION = Roll("Leader creation", (6,))


class Promotion(NamedTuple):
    """The Leader Creation Table as one nation reads it."""

    leaders: tuple[str, ...]
    national_drm: int

    def drm(self, unit: Unit) -> int:
        """A18.2, apart from the odds of a close combat."""
        return self.national_drm - (unit.morale >= 8) + (unit.morale <= 6) + (unit.status == "broken")

    def leader(self, final: int) -> str:
        return "none" if final > len(self.leaders) else self.leaders[max(final, 1) - 1]

    def in_words(self, drm: int) -> str:
        """What each face of the die gives."""
        faces: dict[str, list[int]] = {}
        for face in range(1, 7):
            faces.setdefault(self.leader(face + drm), []).append(face)
        return ", ".join(f"{leader} on {each[0]}{f'-{each[-1]}' * (len(each) > 1)}" for leader, each in faces.items())


def promotion_of(nation: str, charts: Charts) -> Promotion | None:
    chart = charts.data["close_combat"]["leader_creation"]
    return None if nation in chart["never"] else Promotion(tuple(chart["leaders"]), chart["drm"].get(nation, 0))


def create_leader(dice: Dice, table: Promotion, unit: Unit) -> str:
    drm = table.drm(unit)
    dice.prompt("drm {:+}, so {} (A18.2)", drm, table.in_words(drm))
    final = dice.total(LEADER_CREATION) + drm
    leader = table.leader(final)
    dice.tell("Final dr {}: {} (A18.2)", final, "no leader" if leader == "none" else f"place a new {leader} leader")
    return leader
