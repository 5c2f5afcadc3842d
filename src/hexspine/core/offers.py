"""Menus that start with a piece: tap it, and then say what it does."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from hexspine.core.errors import ForbiddenError, Refusal
from hexspine.core.menu import Menu, Option, more, not_offered

Offers = Iterator[tuple[str, Option] | Refusal]
"""What a piece may do, by word; and where it may not, why."""
Ways = Sequence[Callable[[Any, Any], Offers]]
"""Each gets the table and a piece. Only the first offer is drawn until the piece is chosen: put the cheapest first."""


class _Barred(Refusal):
    word: str


def barred(word: str, refusal: Refusal) -> Refusal:
    """A refusal that is also given to a player who tries this word, where the piece has other things to do."""
    named = _Barred(*refusal)
    named.word = word
    return named


class Titled(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def title(self) -> str: ...


def piece_menu(
    table: Any, pieces: Iterable[Titled], ways: Ways, prompt: str, others: Mapping[str, Option], rule: str
) -> Menu:
    """Those of the pieces that have something to do, and then the `others`. `rule` is that of the phase."""
    options = {each.id: more(each.title, _what_it_does, each, ways) for each in pieces if has_any(table, each, ways)}

    def why_not(word: str) -> Option:
        for piece in pieces:
            if piece.id == word:
                if refusal := first_refusal(table, piece, ways):
                    raise ForbiddenError(f"{piece.title}: {refusal.reason}", refusal.rule)
                raise ForbiddenError(f"{piece.title} has nothing that it can do now", rule)
        raise not_offered(word)

    return Menu(prompt, options | dict(others), why_not)


def _what_it_does(table: Any, piece: Titled, ways: Ways) -> Menu:
    def why_not(word: str) -> Option:
        for offer in (offer for way in ways for offer in way(table, piece)):
            if isinstance(offer, _Barred) and offer.word == word:
                raise ForbiddenError(f"{piece.title}: {offer.reason}", offer.rule)
        raise not_offered(word)

    return Menu(f"What does {piece.title} do?", offered(table, piece, ways), why_not)


def has_any(table: Any, piece: Any, ways: Ways) -> bool:
    for way in ways:
        for offer in way(table, piece):
            if type(offer) is tuple:
                return True
    return False


def offered(table: Any, piece: Any, ways: Ways) -> dict[str, Option]:
    return dict([offer for way in ways for offer in way(table, piece) if not isinstance(offer, Refusal)])


def first_refusal(table: Any, piece: Any, ways: Ways) -> Refusal | None:
    return next((offer for way in ways for offer in way(table, piece) if isinstance(offer, Refusal)), None)
