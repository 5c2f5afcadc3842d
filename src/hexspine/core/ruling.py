"""What a question's rules work out before any die is rolled."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from hexspine.core.rolled import Rolled
from hexspine.core.tally import Worked

Odds = Mapping[str, Mapping[str, Fraction]]

YES_NO = ("yes", "no")


class Fact(NamedTuple):
    """One thing that a player wants the odds of. A name that starts with `_` serves the headline alone."""

    name: str
    title: str
    read: Callable[[Any], str | int]
    """Reads the value from the rule's result or, if `member` is given, from that member of its closing group."""
    values: Sequence[str] = ()
    """The order to list them in. A count is read as an int, and needs none."""
    member: int | None = None
    minor: bool = False
    """People are not shown it unless they ask for everything."""


class Trial(NamedTuple):
    """A rule to solve, and the facts to read from its result."""

    rule: Callable[..., Any]
    args: tuple[Any, ...]
    facts: Sequence[Fact]
    comparable: bool = True
    """Equal questions give it equal arguments."""


class Remarks:
    """What the answer must own up to: the defaults that mattered, and our readings and gaps."""

    __slots__ = ("assumed", "notes")

    def __init__(self) -> None:
        self.assumed: dict[str, None] = {}
        self.notes: dict[str, None] = {}

    def assume(self, text: str) -> None:
        self.assumed[text] = None

    def note(self, text: str) -> None:
        self.notes[text] = None

    def setting(self, name: str, value: object, reading: str) -> None:
        """Say that a setting of the rule set bears on the answer, written as an overlay would have it."""
        shown = str(value).lower() if isinstance(value, bool) else f'"{value}"'
        self.note(f"Setting {name} = {shown}: {reading}.")


class Ruling(NamedTuple):
    title: str
    """The question as it was understood, in a few words."""
    remarks: Remarks
    numbers: Mapping[str, Worked[Any]]
    trials: Sequence[Trial]
    """Typed dice follow the first. Any others are stretches of it from the start, or what-ifs for the headline.

    One with no facts is never solved. It stands for what the first, if that is not comparable, was made from.
    """
    headline: Callable[[Odds, bool], Sequence[str]]
    """Gets the odds, and whether any dice have been rolled."""
    subjects: Mapping[int | str, str] = {}
    """Names for those whom the rules mention by key, in `Dice.about`."""
    triggers: Callable[[Rolled], Sequence[str]] | None = None
    """What else a roll sets off, beyond the matter in hand."""


def yes_no(truth: bool) -> str:
    return "yes" if truth else "no"


def chance(odds: Odds, fact: str, *values: str) -> Fraction:
    """The chance that a fact has any of these values."""
    return sum((odds[fact][value] for value in values if value in odds[fact]), Fraction(0))


def settled(odds: Odds, fact: str) -> str | None:
    """The fact's value, if it can have only one."""
    return next(iter(odds[fact])) if len(odds[fact]) == 1 else None


def percent(probability: Fraction) -> str:
    """A percentage that never rounds to impossible or certain."""
    above, below = probability.as_integer_ratio()
    if below == 1:
        return f"{100 * above}%"
    text = f"{100 * (above / below):.1f}%"
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)
