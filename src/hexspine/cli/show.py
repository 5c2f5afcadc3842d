"""An answer as people read it."""

import textwrap
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from rich.console import Console
from rich.text import Text

from hexspine.cli.terminal import plain
from hexspine.core.answer import Answer, plain_total
from hexspine.core.ruling import percent
from hexspine.core.tally import Worked

BAR_WIDTH = 24
MOST_WIDTH = 100


def show(answer: Answer, console: Console, full: bool = False) -> None:
    page = _Page(console)
    if answer.title:
        page.write(answer.title, "dim")
    for line in answer.headline:
        page.write(line, "bold red" if answer.refusal else "bold")
    if answer.assumed:
        page.write(f"Assumed: {'; '.join(answer.assumed)}.", "dim")
    _rolls(page, answer)
    _numbers(page, {name: number for name, number in answer.numbers.items() if full or not number.minor})
    _odds(page, answer, full)
    if answer.notes:
        page.write("")
    for note in answer.notes:
        page.write(f"Note: {note}", "yellow", hang=6)


class _Page:
    def __init__(self, console: Console) -> None:
        self.console = console
        self.width = max(30, min(console.width, MOST_WIDTH))

    def write(self, text: str, style: str = "", indent: int = 0, hang: int = 0) -> None:
        lines = textwrap.wrap(
            plain(text),
            self.width,
            initial_indent=" " * indent,
            subsequent_indent=" " * (indent + hang),
            break_on_hyphens=False,
        )
        self.console.print(Text("\n".join(lines), style), soft_wrap=True)

    def row(self, *cells: tuple[str, str]) -> None:
        self.console.print(Text.assemble(*((plain(text), style) for text, style in cells)), soft_wrap=True)


def _rolls(page: _Page, answer: Answer) -> None:
    if answer.rolls:
        page.write("")
    for rolled in answer.rolls:
        page.write(f"{rolled.label}  [{', '.join(map(str, rolled.dice))}]", "bold cyan")
        for line in rolled.says:
            page.write(line, indent=2, hang=2)


def _numbers(page: _Page, numbers: Mapping[str, Worked[Any]]) -> None:
    """One line for each step, with the number's name and total beside the first."""
    if not numbers:
        return
    page.write("")
    steps = [step for number in numbers.values() for step in number.explained()]
    heads = {name: f"{number.title} {_total(name, number.total)}" for name, number in numbers.items()}
    head_width = min(max(map(len, heads.values())), 22) + 1
    change_width = max(len(step.change) for step in steps)
    for name, number in numbers.items():
        head = heads[name]
        if len(head) >= head_width or page.width < 60:
            page.write(head, "bold")
            head = ""
        for step in number.explained():
            margin = head.ljust(head_width if page.width >= 60 else 1)
            page.row((margin, "bold"), (f" {step.change:>{change_width}} {step.label} ", ""), (f"({step.rule})", "dim"))
            head = ""


def _total(name: str, total: object) -> str:
    return f"{total:+}" if name.endswith("drm") else str(plain_total(total))


def _odds(page: _Page, answer: Answer, full: bool) -> None:
    facts = [fact for fact in answer.facts if full or (not fact.minor and fact.name not in answer.outcome)]
    if not facts:
        return
    page.write("")
    title_width = min(max(len(fact.title) for fact in facts), 22) + 1
    value_width = max(len(value) for fact in facts for value in answer.odds[fact.name])
    for fact in facts:
        title = fact.title
        if len(title) >= title_width or page.width < 60:
            page.write(title, "bold")
            title = ""
        for value, chance in answer.odds[fact.name].items():
            margin = title.ljust(title_width if page.width >= 60 else 1)
            bar = _bar(chance, page.console.options.ascii_only)
            page.row((margin, "bold"), (f" {value:<{value_width}} {percent(chance):>6} ", ""), (bar, "cyan"))
            title = ""


def _bar(chance: Fraction, ascii_only: bool) -> str:
    whole, eighths = divmod(max(1, round(chance * BAR_WIDTH * 8)), 8)
    return "#" * whole if ascii_only else "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()
