"""The answer to a question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from hexspine.core.errors import Refusal
from hexspine.core.rolled import NextRoll, Rolled
from hexspine.core.ruling import Fact, Odds
from hexspine.core.tally import Worked


class Estimate(NamedTuple):
    samples: int
    margin: float
    """Each sampled chance is within this of the true one, 19 times in 20."""

    @classmethod
    def of(cls, samples: int) -> "Estimate":
        return cls(samples, round(0.98 / samples**0.5, 3))


@dataclass(frozen=True)
class Answer:
    """What to roll, why, and the chances. `as_dict()` is its public form; the attributes are internal."""

    question: str
    refusal: Refusal | None = None
    headline: Sequence[str] = ()
    title: str = ""
    numbers: Mapping[str, Worked[Any]] = field(default_factory=dict)
    rolls: Sequence[Rolled] = ()
    next_roll: NextRoll | None = None
    outcome: Mapping[str, str] = field(default_factory=dict)
    odds: Odds = field(default_factory=dict)
    facts: Sequence[Fact] = ()
    estimate: Estimate | None = None
    assumed: Sequence[str] = ()
    notes: Sequence[str] = ()

    def as_dict(self) -> dict[str, Any]:
        """The answer as plain data, ready for JSON. Chances are exact fractions, as text.

        >>> import hexspine
        >>> answer = hexspine.ask({"question": "asl.shot", "gun": "PaK 38", "at": "T-34 M41", "range": 8})
        >>> answer.as_dict()["odds"]["rof"]
        {'kept': '1/2', 'lost': '1/2'}
        """
        upcoming = self.next_roll
        return {
            "question": self.question,
            "refusal": self.refusal._asdict() if self.refusal else None,
            "title": self.title,
            "headline": list(self.headline),
            "numbers": {
                name: {"total": plain_total(number.total), "steps": _steps(number)}
                for name, number in self.numbers.items()
            },
            "rolls": [{"label": roll.label, "dice": list(roll.dice), "says": list(roll.says)} for roll in self.rolls],
            "next_roll": upcoming._asdict() | {"faces": list(upcoming.faces)} if upcoming else None,
            "outcome": dict(self.outcome),
            "odds": {
                fact: {value: _fraction(chance) for value, chance in chances.items()}
                for fact, chances in self.odds.items()
            },
            "estimate": self.estimate._asdict() if self.estimate else None,
            "assumed": list(self.assumed),
            "notes": list(self.notes),
        }


def _steps(number: Worked[Any]) -> list[dict[str, str]]:
    return [{"label": label, "change": change, "rule": rule} for label, change, rule in number.explained()]


def plain_total(total: object) -> int | float | str:
    if isinstance(total, int | float):
        return int(total) if total == int(total) else total
    return str(total)


def _fraction(chance: Fraction) -> str:
    above, below = chance.as_integer_ratio()
    if below.bit_length() > 2_000:  # str(int) may refuse a number of more than 640 digits.
        return f"{Decimal(above)}/{Decimal(below)}"
    return "1" if below == 1 else f"{above}/{below}"
