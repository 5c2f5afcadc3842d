"""House rules on ASL's charts. An overlay's top-level keys are the names of the chart files."""

from collections.abc import Sequence
from pathlib import Path

from hexspine.asl.charts import LAST_ROW, Charts
from hexspine.core.errors import MalformedError
from hexspine.core.overlay import Table, check_shape, merged
from hexspine.core.words import fold, quoted, suggestion

GROWING = frozenset({"ift.columns", "ift.canister", "weapons.machine_guns", "weapons.machine_guns.*", "units.squads.*"})
"""The tables that take new entries."""


def charts_of(_: str, overlays: Sequence[Table]) -> Charts:
    if not overlays:
        return Charts()
    names = {fold(path.stem): path.stem for path in sorted(Path(__file__).parent.glob("*.toml"))}
    data = Charts().data
    for changes in overlays:
        for given, table in changes.items():
            if (name := names.get(fold(given))) is None:
                raise MalformedError(f"{given}: is not one of the charts.{suggestion(given, tuple(names.values()))}")
            check_shape(data[name], table, name, GROWING)
            data[name] = merged(data[name], table, f"{name}.")
    _check_results(data["ift"])
    return Charts(data)


def _check_results(ift: Table) -> None:
    from hexspine.asl.location import RESULTS

    rows = {f"columns.{name}.results": row["results"].split() for name, row in ift["columns"].items()}
    rows["incremental.rows"] = [result for row in ift["incremental"]["rows"] for result in row.values()]
    for key, results in rows.items():
        if wrong := [result for result in results if result not in RESULTS]:
            raise MalformedError(f"ift.{key}: {quoted(wrong[0])} is not a result such as PTC, 1MC, K/2 or 1KIA")
        if key != "incremental.rows" and len(results) > LAST_ROW + 1:
            raise MalformedError(f"ift.{key}: has more than the table's {LAST_ROW + 1} rows")
