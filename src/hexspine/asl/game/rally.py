from collections.abc import Sequence

from hexspine.asl.game.table import AslTable
from hexspine.core.table import Step


def phase(table: AslTable) -> Sequence[Step]:
    return []
