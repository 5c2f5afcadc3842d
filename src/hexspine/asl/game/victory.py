from hexspine.asl.game.table import AslTable


def judge(table: AslTable, is_last: bool) -> None:
    if is_last:
        table.finish(None, "time has run out")
