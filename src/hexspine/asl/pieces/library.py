"""Finding a piece by name."""

from hexspine.asl.pieces.model import Piece


def find_piece(text: str) -> Piece:
    """The piece that a name or a counter's reading picks. Raises MalformedError if it picks none, or several."""
    raise NotImplementedError
