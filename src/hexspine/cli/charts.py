"""The command that prints ASL's charts, from the data that the rules use."""

import json as json_text
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from hexspine.asl.charts import LAST_ROW, Charts, Column, from_each
from hexspine.core.errors import MalformedError
from hexspine.core.words import Vocabulary
from hexspine.rule_sets import rule_set

WIDTH = 80
MINEFIELDS = (6, 8, 12)


class Table(NamedTuple):
    title: str
    rows: list[list[str]]
    """The first is the header, and the first cell of each is its label."""
    wraps: bool = False
    """Its last column is text, to be wrapped. Any other table that is too wide is printed in parts."""


def chart(name: str | None = None, /, *, json: bool = False) -> int:
    """Print a chart: ift, iift, to-hit, to-kill, close-combat, terrain or sequence.

    Parameters
    ----------
    name
        ift, iift, to-hit, to-kill, close-combat, terrain or sequence. Without one, all but the IIFT are printed.
    json
        Print one line: a list of tables, each with its chart, title, header and rows.
    """
    try:
        names = [each for each in CHARTS if each != "iift"] if name is None else [_NAMES.find(name)]
    except ValueError as error:
        raise MalformedError(f"chart: {error}") from None
    charts = rule_set("asl").book
    tables = [(each, table) for each in names for table in CHARTS[each](charts)]
    if json:
        found = [
            {"chart": each, "title": title, "header": rows[0], "rows": rows[1:]} for each, (title, rows, _) in tables
        ]
        print(json_text.dumps(found))
    else:
        print("\n\n".join("\n".join(_lines(table)) for _, table in tables))
    return 0


def _lines(table: Table) -> Iterator[str]:
    yield from textwrap.wrap(table.title, WIDTH)
    widths = [max(map(len, column)) for column in zip(*table.rows, strict=True)]
    if table.wraps:
        for row in table.rows:
            margin = "".join(cell.ljust(width + 2) for cell, width in zip(row[:-1], widths, strict=False))
            yield from textwrap.wrap(row[-1], WIDTH, initial_indent=margin, subsequent_indent=" " * len(margin))
        return
    width = max(widths[1:]) + 1
    across = (WIDTH - widths[0]) // width
    for start in range(1, len(widths), across):
        if start > 1:
            yield ""
        for row in table.rows:
            yield row[0].ljust(widths[0]) + "".join(cell.rjust(width) for cell in row[start : start + across])


def _fire_table(columns: Sequence[Column]) -> list[list[str]]:
    labels = ["≤0", *map(str, range(1, LAST_ROW)), f"≥{LAST_ROW}"]
    return [
        ["DR / FP", *(f"{column.firepower:g}" for column in columns[:-1]), f"{columns[-1].firepower:g}+"],
        ["★ Vehicle", *(str(column.vehicle) for column in columns)],
        *([label, *(each.result(row).replace("none", "-") for each in columns)] for row, label in enumerate(labels)),
    ]


def _ift(charts: Charts) -> Iterator[Table]:
    header, *rows = _fire_table(charts.columns)
    calibers = ["HE from mm", *(str(row["caliber"]) for row in charts.ift["columns"].values())]
    yield Table("Infantry Fire Table (A7.3)", [header, calibers, *rows])
    weapons = [
        *charts.data["weapons"]["firepower"].items(),
        *(("A-P minefield", firepower) for firepower in MINEFIELDS),
        *((f"C{caliber}", firepower) for caliber, firepower in charts.ift["canister"].items()),
    ]
    yield Table(
        "Weapons on the IFT. C is canister, by caliber; backblast rolls one die", _by_number("FP", weapons), True
    )


def _by_number(heading: str, weapons: Sequence[tuple[str, int]]) -> list[list[str]]:
    groups = defaultdict(list)
    for weapon, number in weapons:
        groups[number].append(weapon[0].upper() + weapon[1:] if " " in weapon else weapon)
    return [[heading, "Weapons"], *([str(number), ", ".join(groups[number])] for number in sorted(groups))]


def _iift(charts: Charts) -> Iterator[Table]:
    columns = [charts.incremental_column(firepower) for firepower in charts.incremental_firepowers]
    title = "Incremental IFT (A7.37, optional). The columns between the standard ones rest on one transcription"
    yield Table(title, _fire_table(columns))


def _bands(starts: Sequence[int]) -> list[str]:
    ends = [start - 1 for start in starts[1:]]
    bands = (f"{start}-{end}" if end > start else str(start) for start, end in zip(starts, ends, strict=False))
    return [*bands, f"{starts[-1]}+"]


def _signed(change: int) -> str:
    return f"{change:+}" if change else "0"


def _to_hit(charts: Charts) -> Iterator[Table]:
    data = charts.to_hit
    header = ["Range", *_bands(data["ranges"])]
    rows = [header]
    for target, colors in data["basic"].items():
        for color in ("black", "red") if colors["black"] != colors["red"] else ("black",):
            label = target.title() + f", {color}" * (colors["black"] != colors["red"])
            rows.append([label, *map(str, colors[color])])
    yield Table("To Hit Table (C3.3)", rows)
    names = {
        "*": "Short barrel *",
        "APCR": "APCR, APDS",
        "smoke": "SMOKE",
        "57mm": "57mm or less",
        "40mm": "40mm or less",
    }
    changes = [[names.get(name, name), *map(_signed, row)] for name, row in data["changes"].items()]
    yield Table("Changes to the To Hit number, all cumulative (C4)", [header, *changes])
    turning = [[mount, *map(_signed, row)] for mount, row in data["turning"].items()]
    yield Table("Case A, doubled in woods, a building or rubble (C5.1)", [["Hexspines", "1", "2", "3"], *turning])
    own = {name: row["to_hit"] for name, row in charts.data["light_anti_tank"]["weapons"].items()}
    reach = max(map(len, own.values()))
    yield Table(
        "Light anti-tank weapons (C13). All but the PF and PFk rest on VASL's drawings of the counters",
        [
            ["Range", *map(str, range(reach))],
            *([name, *map(str, numbers), *["-"] * (reach - len(numbers))] for name, numbers in own.items()),
        ],
    )


def _by_caliber(label: str, table: Mapping[str, int]) -> list[list[str]]:
    return [["Caliber, mm", *_bands([int(start) for start in table])], [label, *map(str, table.values())]]


def _case_d(ammo: str, table: Mapping[str, Any]) -> Table:
    starts = sorted({int(start) for row in table.values() for start in (*row["changes"], row["reach"] + 1)})
    calibers = [f"{band} mm" for band in _bands([int(start) for start in table])] if len(table) > 1 else ["All"]
    rows = [["Range from", *map(str, starts)]]
    for label, row in zip(calibers, table.values(), strict=True):
        cells = ("NA" if start > row["reach"] else _signed(from_each(row["changes"], start) or 0) for start in starts)
        rows.append([label, *cells])
    return Table(f"{ammo}: Case D, the change for range (C7.24)", rows)


def _to_kill(charts: Charts) -> Iterator[Table]:
    basic, unarmored, by_range = (charts.to_kill[part] for part in ("basic", "unarmored", "range"))
    yield Table("AP To Kill Table (C7.31)", _by_number("TK#", list(basic["AP"].items())), True)
    yield _case_d("AP", by_range["AP"])
    yield Table("AP, APCR and APDS at an unarmored vehicle", _by_caliber("Final TK#", unarmored["AP"]))
    sabots = [(f"{gun} APDS", number) for gun, number in basic["APDS"].items()]
    yield Table("APCR and APDS To Kill Table (C7.32)", _by_number("TK#", [*basic["APCR"].items(), *sabots]), True)
    yield _case_d("APCR", by_range["APCR"])
    yield _case_d("APDS", by_range["APDS"])
    light = [(name, row["to_kill"]) for name, row in charts.data["light_anti_tank"]["weapons"].items()]
    title = f"HEAT To Kill Table (C7.33). The Final TK# at an unarmored vehicle is {from_each(unarmored['HEAT'], 0)}"
    yield Table(title, _by_number("TK#", [*basic["HEAT"].items(), *light]), True)
    at_armor, (_, at_the_rest) = _by_caliber("Armored", basic["HE"]), _by_caliber("Unarmored", unarmored["HE"])
    at_armor[0] = ["From mm", *basic["HE"]]
    yield Table("HE To Kill Table (C7.34): Basic TK# at armor, else Final", [*at_armor, at_the_rest])
    flame = list(charts.data["weapons"]["to_kill"].items())
    yield Table("Flame and charges (C7.34)", _by_number("TK#", flame), True)


def _close_combat(charts: Charts) -> Iterator[Table]:
    data = charts.data["close_combat"]
    odds = list(data["odds"])
    kills = [data["below"], *data["odds"].values(), data["above"]]
    yield Table(
        "Close Combat Table (A11.11). A Final DR below the kill number eliminates, and an equal one is a Partial Kill",
        [
            ["Odds", f"<{odds[0]}", *odds, f">{odds[-1]}"],
            ["Kill number", *map(str, kills)],
            ["Hand-to-Hand", *(str(kill + data["hand_to_hand"]) for kill in kills)],
        ],
    )


def _terrain(charts: Charts) -> Iterator[Table]:
    effects = {
        "open": "FFMO",
        "air bursts": "Air Bursts",
        "cramped": "Case A doubled",
        "rally": "-1 to rally",
        "ambush": "ambush",
    }
    rows = [["Terrain", "TEM", "Rule", "Also"]]
    for name, (tem, rule, traits) in charts.ground.items():
        also = ", ".join(effect for trait, effect in effects.items() if trait in traits)
        rows.append([name.capitalize(), _signed(tem), rule, also or "-"])
    rows += [[name.capitalize(), _signed(tem), "B9.3", "a hexside"] for name, tem in charts.terrain["hexsides"].items()]
    yield Table("Terrain Effects Modifiers against Direct Fire (Chapter B)", rows, True)


def _sequence(charts: Charts) -> Iterator[Table]:
    rows = [
        [f"{number} {each['name']}", each["short"], each["acts"], "live" if each["snipers"] else "-", each["summary"]]
        for number, each in enumerate(charts.data["sequence"]["phases"], 1)
    ]
    yield Table("Sequence of play (A3)", [["Phase", "", "Who acts", "Snipers", "What happens"], *rows], True)


CHARTS: dict[str, Callable[[Charts], Iterator[Table]]] = {
    "ift": _ift,
    "iift": _iift,
    "to-hit": _to_hit,
    "to-kill": _to_kill,
    "close-combat": _close_combat,
    "terrain": _terrain,
    "sequence": _sequence,
}
_NAMES = Vocabulary(
    {name: name for name in CHARTS},
    {"TH": "to-hit", "TK": "to-kill", "CC": "close-combat", "CCT": "close-combat", "TEM": "terrain"}
    | dict.fromkeys(("sequence of play", "SOP"), "sequence"),
)
