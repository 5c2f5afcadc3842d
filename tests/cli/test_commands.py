import io
import json
import sys

import jsonschema
import pytest

from hexspine.cli.main import run
from hexspine.cli.schema import schema_of
from hexspine.referee import question_names, record_of

SHOT = ["asl", "shot", "--gun", "PaK 38", "--at", "T-34 M41", "--range", "8"]
AS_TABLE = {"question": "asl.shot", "gun": "PaK 38", "at": "T-34 M41", "range": 8}


@pytest.fixture
def hexspine(capsys, monkeypatch):
    def call(*tokens, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = run(tokens)
        return status, *capsys.readouterr()

    return call


def test_flags_and_every_kind_of_file_give_the_same_answer(hexspine, tmp_path):
    toml = '\ufeffQuestion = "ASL.Shot"\r\ngun = "pak38"\r\nat = ["T-34 M41"]\r\nRange = 8\r\n'
    texts = {"q.toml": toml, "q.JSON": json.dumps(AS_TABLE, indent=1), "q.jsonl": f"\n{json.dumps(AS_TABLE)}\n\n"}
    expected = hexspine(*SHOT, "--json")
    assert expected[0] == 0 and json.loads(expected[1])["numbers"]["to_hit"]["total"] == 9
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())
        assert hexspine("ask", str(tmp_path / name), "--json") == expected


def test_each_line_gets_one_answer_and_the_status_is_the_highest(hexspine):
    lines = [
        json.dumps(AS_TABLE | {"range": -1}),
        "{oops",
        json.dumps(AS_TABLE | {"range": 90}),
        "[1]",
        json.dumps(AS_TABLE),
    ]
    status, out, _ = hexspine("ask", "-", "--json", stdin="\n".join(lines).encode())
    answers = [json.loads(line) for line in out.splitlines()]
    assert status == 2
    assert ["error" in answer for answer in answers] == [True, True, False, True, False]
    assert answers[0]["error"].startswith("range:") and "line 2" in answers[1]["error"]
    assert answers[2]["refusal"]["rule"] == "C2.25"


def test_an_oversized_line_is_refused_and_the_next_is_answered(hexspine):
    status, out, _ = hexspine(
        "ask", "-", "--json", stdin=b" " * 10 + b"x" * 300_000 + b"\n" + json.dumps(AS_TABLE).encode()
    )
    first, second = map(json.loads, out.splitlines())
    assert status == 2 and "limit" in first["error"] and second["question"] == "asl.shot"


def test_a_refusal_has_status_1_and_cites_its_rule(hexspine):
    status, out, _ = hexspine(*SHOT, "--firer", "moved", "--phase", "AFPh")
    assert status == 1 and "(C2.8)" in out


@pytest.mark.parametrize(
    ("tokens", "cause"),
    [
        (["asl", "shot", "--gun", "Pak 83", "--range", "3"], "gun: 'Pak 83' is not a known gun"),
        (["asl", "shot", "--gun", "PaK 38", "--range", "-3"], "range: must be 0 or more"),
        (["asl", "shot", "--gun", "PaK 38"], "range: is required"),
        ([*SHOT, "--dice", "7,1"], "dice: there is no 7 on a D6"),
        ([*SHOT, "--dice", "6,6 1,1"], "dice: the matter is settled after 2 dice, but 4 were given"),
        ([*SHOT, "--dice", "one"], "dice: must be a whole number"),
        ([*SHOT, "--terrain", "wods"], "Did you mean 'woods'?"),
        ([*SHOT, "--firer", "BU", "CE"], "firer: cannot be both BU and CE"),
        ([*SHOT, "--target-units", "4-4-7 " * 21], "limit of 20 units"),
        ([*SHOT, "--ammo", "APCR"], "date: is required"),
        ([*SHOT, "--rules", "house"], "rules: 'house' is not known"),
        ([*SHOT, "--hexspine", "1"], "--hexspines"),
        (["asl", "shot", "--gun", "{caliber = }", "--range", "3"], "gun: is not valid TOML"),
        (["ask", "missing.toml"], "missing.toml: No such file"),
        (["ask", "question.txt"], "ends in .toml, .json or .jsonl"),
    ],
)
def test_bad_input_gets_one_plain_message(hexspine, tokens, cause):
    status, out, err = hexspine(*tokens)
    assert (status, out) == (2, "")
    assert cause in err and len(err.splitlines()) == 1


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("q.toml", 'question = "asl.shot"\nrange = \n', "line 2"),
        ("q.toml", 'question = "asl.shot"\nrnage = 3', "Did you mean 'range'?"),
        ("q.toml", 'question = "asl.shoot"', "Did you mean 'asl.shot'?"),
        ("q.toml", "range = 3", "question: is required"),
        ("q.json", '{"question": "asl.shot", "range": 3, "range": 4}', "'range' is given twice"),
        ("q.json", '{"question": "asl.shot", "gun": "PaK 38", "range": true}', "range needs a value"),
        ("q.json", "[" * 50_000, "nested too deeply"),
        ("q.json", " " * 200_000, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_gets_one_plain_message(hexspine, tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    status, _, err = hexspine("ask", str(tmp_path / name))
    assert status == 2 and cause in err and len(err.splitlines()) == 1


def test_the_same_seed_rolls_the_same_dice_through_to_the_end(hexspine):
    first, second = hexspine(*SHOT, "--seed", "7", "--json"), hexspine(*SHOT, "--roll", "--seed", "7", "--json")
    assert first == second
    assert json.loads(first[1])["rolls"] and json.loads(first[1])["next_roll"] is None


def test_a_table_can_be_given_as_a_flag(hexspine):
    _, out, _ = hexspine(
        "asl", "shot", "--gun", '{caliber = "88L", nation = "german"}', "--range", "3", "--height", "-1", "--json"
    )
    assert json.loads(out)["numbers"]["column"]["total"] == 16


def test_a_users_text_stays_text_in_the_terminal(hexspine):
    target = '{armor = "4/3", name = "[red]Cub[/] :tada: \\u001b[2J {0}"}'
    status, out, _ = hexspine("asl", "shot", "--gun", "PaK 38", "--range", "3", "--at", target, "--dice", "3,3 1,2")
    assert status == 0 and "[red]Cub[/] :tada: ?[2J {0}" in out and "\x1b" not in out


@pytest.mark.parametrize("name", list(question_names()))
def test_help_and_schema_cover_every_field(hexspine, name):
    status, out, _ = hexspine(*name.split("."), "--help")
    schema = schema_of(name)
    jsonschema.Draft202012Validator.check_schema(schema)
    assert status == 0
    for field in record_of(name).model_fields:
        assert f"--{field.replace('_', '-')} " in out
        assert schema["properties"][field]["description"]


def test_the_schema_accepts_names_and_tables_and_no_unknown_field():
    schema = schema_of("asl.shot")
    jsonschema.validate(AS_TABLE, schema)
    jsonschema.validate(
        AS_TABLE | {"gun": {"caliber": "50L", "nation": "german"}, "firer": ["CX"], "dice": [1]}, schema
    )
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(AS_TABLE | {"rnage": 3}, schema)
