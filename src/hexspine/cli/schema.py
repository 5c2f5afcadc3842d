"""The JSON Schema of each question."""

import json
from typing import Any

from hexspine.referee import known_name, question_names, record_of


def schema_of(name: str) -> dict[str, Any]:
    schema = record_of(name).model_json_schema()
    schema["properties"] = {"question": {"const": name}, **schema["properties"]}
    return schema | {"title": name, "required": ["question", *schema.get("required", ())]}


def schema(question: str | None = None, /) -> int:
    """Print the JSON Schema of a question, or a table of them all by name.

    Parameters
    ----------
    question
        Such as asl.shot.
    """
    found = schema_of(known_name(question)) if question else {name: schema_of(name) for name in question_names()}
    print(json.dumps(found, indent=2))
    return 0
