"""Rule sets on the command line, where one may also be a file."""

from pathlib import Path
from typing import Any

from hexspine.core.ruleset import RuleSet
from hexspine.rule_sets import rule_set, rules_in_file


def is_file_name(text: str) -> bool:
    return text.lower().endswith(".toml")


def chosen_rules(game_name: str, name_or_file: str) -> RuleSet[Any]:
    if is_file_name(name_or_file):
        return rules_in_file(Path(name_or_file), game_name)
    return rule_set(game_name, name_or_file)
