"""ASL shots worked out independently with icepool, from the final numbers. The tests compare against these too."""

from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import icepool
from icepool import d6

FATES = ("unharmed", "stunned", "shocked", "immobilized", "destroyed", "burning")
UNHARMED, _, SHOCKED, IMMOBILIZED, DESTROYED, BURNING = range(len(FATES))


class ArmorShot(NamedTuple):
    """AP at a buttoned-up AFV, where more than an Original 2 hits."""

    to_hit: int
    drm: int
    basic: int
    hull: int
    turret: int
    rof: int
    morale: int = 8


def chances(die: Any, names: tuple[str, ...] | None = None) -> dict[str, Fraction]:
    return {names[value] if names else str(value): die.probability(value) for value in die if die[value]}


def _effects(shot: ArmorShot) -> Any:
    two_dice = 2 @ d6
    possible_shock = (two_dice > shot.morale).if_else(SHOCKED, UNHARMED)

    @cache
    def effect(number: int, turret: bool) -> Any:
        def read(roll: int) -> Any:
            if roll == 12 or roll > number + 1:
                return UNHARMED
            if roll < number:
                return BURNING if 2 * roll <= number else DESTROYED
            return possible_shock if roll > number else SHOCKED if turret else IMMOBILIZED

        return two_dice.map(read)

    return effect


def _one_shot(shot: ArmorShot, drm: int, effect: Any) -> Any:
    """The damage, and whether ROF is kept."""

    def to_hit(colored: int, white: int) -> tuple[str, bool]:
        roll = colored + white
        place = (
            "miss" if roll + drm > shot.to_hit else "critical" if roll == 2 else "turret" if colored < white else "hull"
        )
        return place, colored <= shot.rof and roll < 12

    def to_kill(place: str, again: bool) -> Any:
        if place == "miss":
            return UNHARMED, again
        number = {"hull": shot.hull, "turret": shot.turret, "critical": shot.hull + shot.basic}[place]
        return effect(number, place == "turret").map(lambda damage: (damage, again))

    return icepool.map(to_hit, d6, d6).map(to_kill, star=True)


def single_shot(shot: ArmorShot) -> dict[str, Fraction]:
    return chances(_one_shot(shot, shot.drm, _effects(shot)).marginals[0], FATES)


def while_rof_lasts(shot: ArmorShot) -> dict[str, Fraction]:
    effect = _effects(shot)
    shots = [_one_shot(shot, shot.drm - acquired, effect) for acquired in range(3)]

    def step(worst: int, acquired: int, going: bool) -> Any:
        if not going:
            return worst, acquired, going

        def after(damage: int, again: bool) -> tuple[int, int, bool]:
            if again and damage < DESTROYED:
                return max(worst, damage), min(acquired + 1, 2), True
            return max(worst, damage), 0, False

        return shots[acquired].map(after, star=True)

    return chances(icepool.Die([(UNHARMED, 0, True)]).map(step, star=True, repeat="inf").marginals[0], FATES)


def every_fact_while_rof_lasts(shot: ArmorShot, survival: int) -> dict[str, dict[str, Fraction]]:
    """The same run with the facts that a whole answer has: the crew and its checks, ROF and the gun."""
    two_dice = 2 @ d6

    def to_hit(drm: int) -> Any:
        def read(colored: int, white: int) -> tuple[str, bool, bool]:
            roll = colored + white
            part = "critical" if roll == 2 else "turret" if colored < white else "hull"
            return "miss" if roll + drm > shot.to_hit else part, colored <= shot.rof and roll < 12, roll == 12

        return icepool.map(read, d6, d6)

    @cache
    def effect(place: str, hull: str, crew: str) -> Any:
        if place == "miss":
            return icepool.Die([(hull, crew)])
        number = {"hull": shot.hull, "turret": shot.turret, "critical": shot.hull + shot.basic}[place]
        steady = crew == "unharmed"
        shaken = hull == "immobilized" and (number > 5 or (number == 5 and place == "turret"))

        def stays_or_bails() -> Any:
            return two_dice.map(lambda roll: ("immobilized", "bailed-out" if roll > shot.morale else crew))

        def read(roll: int) -> Any:
            if roll < min(number, 12):
                if crew == "bailed-out" or 2 * roll <= number:
                    return (
                        "burning" if 2 * roll <= number else "destroyed",
                        crew if crew == "bailed-out" else "eliminated",
                    )
                return two_dice.map(
                    lambda escape: ("destroyed", "survives" if escape <= survival - (not steady) else "eliminated")
                )
            if roll == number < 12 and place == "turret":
                return hull, crew if crew == "bailed-out" else "shocked"
            if roll == number < 12 and hull == "mobile":
                return stays_or_bails() if steady else ("immobilized", crew)
            unmoved = stays_or_bails() if shaken and steady else (hull, crew)
            if roll == number + 1 < 12 and steady:
                return two_dice.map(lambda check: (hull, "shocked") if check > shot.morale else unmoved)
            return unmoved

        return two_dice.map(read)

    rolls = [to_hit(shot.drm - acquired) for acquired in range(3)]

    def step(hull: str, crew: str, acquired: int, ending: str) -> Any:
        if ending:
            return hull, crew, acquired, ending

        def resolve(place: str, again: bool, broke: bool) -> Any:
            def after(hull: str, crew: str) -> tuple[str, str, int, str]:
                if again and hull in ("mobile", "immobilized"):
                    return hull, crew, min(acquired + 1, 2), ""
                return hull, crew, 0, "broke" if broke else "kept" if again else "lost"

            return effect(place, hull, crew).map(after, star=True)

        return rolls[acquired].map(resolve, star=True)

    end = icepool.Die([("mobile", "unharmed", 0, "")]).map(step, star=True, repeat="inf")
    mobile = {"shocked": "shocked", "unharmed": "unharmed"}
    first, ending = rolls[0].marginals[0], end.marginals[3]
    return {
        "hit": chances(first.map({"hull": "hit", "turret": "hit"})),
        "location": chances(first.map({"miss": "none", "critical": "hull"})),
        "vehicle": chances(end.map(lambda state: mobile[state[1]] if state[0] == "mobile" else state[0], star=False)),
        "crew": chances(end.marginals[1]),
        "rof": chances(ending.map({"broke": "lost"})),
        "marker": chances(ending.map({"kept": "none", "lost": "prep-fire", "broke": "prep-fire"})),
        "gun": chances(ending.map({"kept": "working", "lost": "working", "broke": "malfunctioned"})),
    }
