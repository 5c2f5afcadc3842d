from dataclasses import dataclass

from hexspine.asl.game.table import AslTable
from hexspine.core.table import Step


@dataclass(frozen=True)
class ResidualAttack(Step):
    def run(self, table: AslTable) -> None:
        pass
