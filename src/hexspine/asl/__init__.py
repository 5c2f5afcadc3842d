"""Advanced Squad Leader."""

from hexspine.asl.charts import Charts
from hexspine.core.ruleset import Game

GAME = Game(
    title="Advanced Squad Leader",
    questions={"shot": "hexspine.asl.ordnance.question:Shot"},
    book=Charts,
    default_rules="standard",
)
