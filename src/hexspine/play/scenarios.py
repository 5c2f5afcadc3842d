"""Finds a scenario: one of ours, one that the user has imported, or a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hexspine import files
from hexspine.core.errors import MalformedError
from hexspine.core.ruleset import RuleSet
from hexspine.core.table import Scenario
from hexspine.core.words import fold, listed, quoted, suggestion
from hexspine.rule_sets import GAMES, game, load, rule_set

MAX_SCENARIO_BYTES = 200_000


def _own() -> dict[str, Path]:
    folders = [folder for name in GAMES if (folder := game(name).scenarios)]
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def own_scenarios() -> list[str]:
    return list(_own())


def scenario_names() -> list[str]:
    """Ours, and then the user's."""
    return [*_own(), *sorted(path.stem for path in (files.home() / "scenarios").glob("*.toml"))]


def stored_at(name: str) -> Path:
    return files.file_named(files.home() / "scenarios", name)


def is_scenario(fields: Mapping[str, Any]) -> bool:
    """Whether a file is meant as one."""
    return not {"side", "movesfirst", "victory"}.isdisjoint(map(fold, fields))


def find_scenario(given: str, rules: RuleSet[Any] | None = None) -> Scenario:
    known = {stored_at(name): _own().get(name) or stored_at(name) for name in scenario_names()}
    path = Path(given) if given.lower().endswith(".toml") else known.get(stored_at(given))
    if path is None:
        raise MalformedError(f"scenario: {quoted(given)} is not known.{suggestion(given, scenario_names())}")
    return read_scenario(files.parse_toml(files.read_text(path, MAX_SCENARIO_BYTES), str(path)), str(path), rules)


def read_scenario(fields: Mapping[str, Any], source: str, rules: RuleSet[Any] | None = None) -> Scenario:
    name = fold(next((str(value) for key, value in fields.items() if fold(key) == "game"), ""))
    if name not in GAMES or not game(name).scenario:
        playable = [each for each in GAMES if game(each).scenario]
        raise MalformedError(f"{source}: game: is required, and must be {listed(playable, 'or')}")
    try:
        scenario: Scenario = load(game(name).scenario)(fields, rules or rule_set(name))
    except MalformedError as error:
        raise MalformedError(f"{source}: {error}") from None
    return scenario
