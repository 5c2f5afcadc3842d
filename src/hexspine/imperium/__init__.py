"""New Imperium's weapon crews, on classic Necromunda."""

from hexspine.core.ruleset import Game

GAME = Game(
    title="New Imperium",
    questions={"shot": "hexspine.imperium.shot:Shot", "crew": "hexspine.imperium.history:History"},
    book="hexspine.imperium.book:book_of",
    rule_sets={"standard": None},
)
