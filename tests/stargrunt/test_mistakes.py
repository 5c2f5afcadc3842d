"""A mistake in an overlay or a design file is reported with its file and key."""

import json
from pathlib import Path

import pytest

from hexspine.cli.main import run

FIRE = "fire --weapon HEL/3 --range 18"
ROW = '{ firepower = "Q + D4", impact = "D8" }'


@pytest.fixture
def answer(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def given(text, command):
        Path("b.toml").write_text(text, "utf-8")
        run(["stargrunt", *command.split(), "--json"])
        return json.loads(capsys.readouterr().out)

    return given


@pytest.fixture
def under(answer):
    return lambda text: answer(f'format = 1\ngame = "stargrunt"\n{text}', f"{FIRE} --rules b.toml")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('against_infantry.SLAM.firepower = "Q + D8"', 'against_infantry.SLAM: firepower: must be "Q"'),
        ('against_infantry.DFFG.by_size = "Q + FC"', 'against_infantry.DFFG: by_size: must be "Q"'),
        (f'against_infantry."GAC/5" = {ROW}', "against_infantry.GAC/5: serves none of the GAC's sizes"),
        (f'against_infantry."HEL/1" = {ROW}', "against_infantry.HEL/1: serves the same sizes as 'HEL'"),
        ('against_infantry.any.other_mode = "ray"', "against_infantry.any.other_mode: "),
        ("equipment.pasenger = 3", "equipment.pasenger: is too like another name"),
        ("Equipment.smoek = 3", "Did you mean 'smoke'?"),
    ],
)
def test_a_change_that_would_do_nothing_is_an_error(under, text, words):
    error = under(text)["error"]
    assert "b.toml: " in error and words in error


@pytest.mark.parametrize(
    "text",
    [
        "weapons.HEL.sizes = [3, 5]",
        "weapons.DFFG.sizes = [1, 2]",
        f'against_infantry."GAC/2" = {ROW}',
        'against_infantry.SLAM = { firepower = "Q + D8", radius = 0 }',
        'equipment = { Passenger = 2, "armored passenger" = 2, "smoke 2" = 1, winch = 1 }',
    ],
)
def test_a_change_that_tells_is_taken(under, text):
    assert "error" not in under(text)


def test_a_sized_row_wins_over_the_plain_one(under):
    assert under(f"against_infantry.HEL = {ROW}")["numbers"]["pool"]["total"] == "D8+D6+D6+D6"
    assert under(f'against_infantry."HEL/3" = {ROW}')["numbers"]["pool"]["total"] == "D8+D4"


@pytest.mark.parametrize("command", [f"{FIRE} --firer", "anti-vehicle --weapon HKP/3 --range 9 --vehicle"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("format = 1\n[design]\nsize = 3\narmr = 2", "b.toml: design: there is no field 'armr'"),
        ('format = 1\n[design]\nsize = "big"', "b.toml: design.size: "),
        ('format = 1\n[design]\nsize = 3\nfit = ["HKPP/3"]', "b.toml: design.fit: 'HKPP/3'"),
        ("[design]\nsize = 3", "b.toml: this version"),
        ("format = 1\nsize = 3", "b.toml: this version"),
        ('size = "big"', "b.toml: size"),
    ],
)
def test_a_mistake_in_a_design_names_its_file(answer, command, text, words):
    assert words in answer(text, f"{command} b.toml")["error"]


@pytest.mark.parametrize(("armor", "words"), [("D6", "he cannot be safe"), ("D8", "he is safe on more than 6")])
def test_the_prompt_says_when_an_occupant_cannot_be_safe(answer, armor, words):
    command = f"anti-vehicle --weapon HKP/3 --range 9 --vehicle b.toml --occupant-armor {armor} --dice 8 6 1 12 1"
    assert words in json.dumps(answer("size = 3\narmor = 1\ncrew = 2", command))
