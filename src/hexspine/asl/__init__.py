"""Advanced Squad Leader."""

from hexspine.asl import checks, guns
from hexspine.asl.charts import Charts
from hexspine.core.ruleset import Game

GAME = Game(
    title="Advanced Squad Leader",
    questions={"shot": "hexspine.asl.ordnance.question:Shot", **checks.QUESTIONS, **guns.QUESTIONS},
    book=Charts,
    default_rules="standard",
)
