from hexspine.asl.game.orders import Offers
from hexspine.asl.game.pieces import Piece
from hexspine.asl.game.table import AslTable


def offers(table: AslTable, piece: Piece) -> Offers:
    yield from ()
