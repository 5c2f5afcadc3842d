"""Stargrunt's questions."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import hexspine
from benchmarks import icepool_stargrunt
from benchmarks.measuring import Row, beside, forget_odds, within

# Each weapon's firepower dice, impact die and multiplier.
WEAPONS = {
    "RFAC/1": ((10, 10), 10, 1),
    "RFAC/2": ((10, 10), 10, 2),
    "GAC/1": ((12, 12), 12, 1),
    "GAC/2": ((12, 12), 12, 2),
    "MDC/3": ((10, 10), 12, 2),
    "HVC/4": ((6,), 10, 1),
    "HEL/2": ((10, 10), 8, 1),
    "HEL/4": ((6, 6, 6, 6), 8, 1),
}
QUALITIES = {"green": 6, "regular": 8, "veteran": 10}
HEAVIEST = {
    "question": "stargrunt.fire",
    "weapon": "gauss rifle",
    "firing": 12,
    "support": ["automatic grenade launcher"] * 6,
    "quality": "elite",
    "range": 5,
    "armor": "D4",
    "men": 12,
}


def sweep() -> Iterator[tuple[dict[str, Any], icepool_stargrunt.Volley]]:
    for weapon, quality, band, armor in product(WEAPONS, QUALITIES, range(1, 6), (4, 6, 10)):
        firepower, impact, multiplier = WEAPONS[weapon]
        question = {"weapon": weapon, "quality": quality, "range": 12 * band - 2, "armor": f"D{armor}"}
        volley = icepool_stargrunt.Volley((QUALITIES[quality], *firepower), 2 * band + 2, impact, multiplier, armor, 8)
        yield {"question": "stargrunt.fire", **question}, volley


def rows() -> Iterator[Row]:
    questions, volleys = zip(*sweep(), strict=True)

    def ours(each_cold: bool) -> object:
        answers = []
        for place, question in enumerate(questions):
            if each_cold or not place:
                forget_odds()
            answers.append(hexspine.ask(question).as_dict()["odds"]["casualties"])
        return answers

    def peers(each_cold: bool) -> object:
        answers = []
        for place, volley in enumerate(volleys):
            if each_cold or not place:
                icepool_stargrunt.forget()
            answers.append({count: str(chance) for count, chance in icepool_stargrunt.casualties(volley).items()})
        return answers

    what = f"{len(questions)} whole `stargrunt.fire` answers, beside icepool on `casualties` alone"
    yield beside(f"{what}; both empty their caches before each", lambda: ours(True), lambda: peers(True), 3, rounds=3)
    yield beside(
        "The same; both keep what they have worked out", lambda: ours(False), lambda: peers(False), 0, rounds=3
    )
    yield within("The heaviest volley at twelve men", HEAVIEST, 100)
    yield within("The same, with the confidence test", HEAVIEST | {"leadership": 2}, 100)
