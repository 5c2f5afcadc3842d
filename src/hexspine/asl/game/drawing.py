from hexspine.asl.game.table import AslTable
from hexspine.core.scene import Counter, Scene


def scene_of(table: AslTable, side: int | None) -> Scene:
    ground = table.field.ground
    counters = tuple(
        Counter(
            p.id, p.side, p.title, p.size or p.kind, (p.name,), p.place, ground[p.place].center, tuple(sorted(p.marks))
        )
        for p in table.pieces.values()
        if p.place
    )
    return Scene(f"Turn {table.turn}, {table.phase}", (), table.phase, counters)
