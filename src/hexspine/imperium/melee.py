"""One round of hand-to-hand between two models (Necromunda, hand-to-hand)."""

from typing import NamedTuple

from hexspine.core.dice import Dice, Faces, Roll
from hexspine.core.tally import Tally
from hexspine.core.words import counted
from hexspine.imperium.shooting import D6, Blow, damage_of, injure

RULE = "Necromunda, hand-to-hand"
_HANDFUL = 4
"""More dice than this are rolled in turns, which keeps the odds exact."""


class Stance(NamedTuple):
    """All that bears on a model's score."""

    ws: int
    charged: bool = False
    is_higher: bool = False
    is_encumbered: bool = False
    crossed_obstacle: bool = False
    earlier: int = 0
    """How many of its friends have fought this enemy already this turn."""

    def score(self, title: str) -> Tally:
        score = Tally(title, RULE).start(self.ws, "Weapon Skill", RULE)
        score.add(self.charged, "charging", RULE).add(self.is_higher, "higher up", RULE)
        score.add(-self.is_encumbered, "carrying a heavy weapon", RULE)
        score.add(-self.crossed_obstacle, "charging over an obstacle", RULE)
        return score.add(self.earlier, "friends who have fought this enemy already", RULE)


class Fighter(NamedTuple):
    dice: int
    score: int
    """What is added to its best die."""
    initiative: int
    blows: tuple[Blow, ...]
    """What its hits do to the other, one for each of its weapons in turn."""
    finishes: bool
    """The other has no friend in the fight, so that Down is Out of Action."""


class Round(NamedTuple):
    loser: int | None
    """0 or 1, or None for a stand-off."""
    fate: str = "unharmed"


def fight(dice: Dice, first: Fighter, second: Fighter) -> Round:
    """The two models are subjects 0 and 1. Nobody is pinned in hand-to-hand."""
    lead = dice.call(_lead, first[:3], second[:3])
    if not lead:
        return Round(None)
    loser, winner = (1, first) if lead > 0 else (0, second)
    dice.about(loser)
    fate = dice.call(injure, dice.call(_strike, abs(lead), winner.blows), winner.blows[0])
    if fate == "down" and winner.finishes:
        dice.tell("Down with no friend in the fight is out of action")
        return Round(loser, "out")
    return Round(loser, "unharmed" if fate == "pinned" else fate)


def _lead(dice: Dice, first: tuple[int, int, int], second: tuple[int, int, int]) -> int:
    """The hits that the first model lands, or less than 0 for those that it takes."""
    dice.about(0)
    best, sixes, ones = dice.call(_attack, first[0])
    dice.about(1)
    other_best, other_sixes, other_ones = dice.call(_attack, second[0])
    score = best + max(0, sixes - 1) + other_ones + first[1]
    other = other_best + max(0, other_sixes - 1) + ones + second[1]
    lead = score - other or (first[2] > second[2]) - (first[2] < second[2])
    dice.tell(_in_words, score, other, lead)
    return lead


def _in_words(_: Faces, score: int, other: int, lead: int) -> str:
    if not lead:
        return f"both score {score}, and their Initiative is the same: a stand-off"
    tie = " by Initiative" * (score == other)
    return f"{{0}} scores {score} and {{1}} {other}; {{{int(lead < 0)}}} wins{tie}, with {counted(abs(lead), 'hit')}"


def _attack(dice: Dice, count: int) -> tuple[int, int, int]:
    """The best die, the sixes and the ones."""
    earlier = dice.call(_attack, count - _HANDFUL) if count > _HANDFUL else (0, 0, 0)
    dice.prompt("the best die counts; each 6 after the first adds 1, and each 1 adds 1 to the enemy")
    best, sixes, ones = dice.read(Roll("Attack dice", D6 * min(count, _HANDFUL)), _read_attack)
    if ones:
        dice.tell("a fumble: +{} to the enemy", ones)
    return max(best, earlier[0]), sixes + earlier[1], ones + earlier[2]


def _read_attack(faces: Faces) -> tuple[int, int, int]:
    return max(faces), faces.count(6), faces.count(1)


def _strike(dice: Dice, hits: int, blows: tuple[Blow, ...]) -> int:
    shares = [(len(range(place, hits, len(blows))), blow) for place, blow in enumerate(blows)]
    return sum([dice.call(damage_of, share, blow) for share, blow in shares if share])
