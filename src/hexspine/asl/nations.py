"""The nationalities of A25."""

from typing import Annotated, Literal

from hexspine.core.record import Spelled

Nation = Annotated[
    Literal[
        "german",
        "russian",
        "british",
        "american",
        "french",
        "italian",
        "japanese",
        "finnish",
        "chinese",
        "partisan",
        "axis minor",
        "allied minor",
    ],
    Spelled(
        {
            "soviet": "russian",
            **dict.fromkeys(("US", "U.S.", "USA"), "american"),
            **dict.fromkeys(("canadian", "australian", "commonwealth"), "british"),
            **dict.fromkeys(("romanian", "hungarian", "slovakian", "croatian", "bulgarian"), "axis minor"),
            **dict.fromkeys(("polish", "belgian", "dutch", "norwegian", "danish", "greek", "yugoslav"), "allied minor"),
        }
    ),
]


def usual_enemy(nation: Nation) -> Nation:
    return "russian" if nation == "german" else "german"
