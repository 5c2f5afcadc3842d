"""Where a VASL board's hexes lie among its pixels, and what they are called."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hexspine.asl.map.hexes import Hex
from hexspine.asl.map.model import Point


class Grid(NamedTuple):
    columns: int
    rows: int
    size: Point
    spacing: tuple[float, float]
    first_column: int
    """16 on a `b` board, which begins at Q. It changes the names only, as does `first_row`."""
    first_row: int

    def places(self) -> list[Hex]:
        """Column by column. Odd columns begin and end with a half-hex."""
        return [
            Hex(column, down) for column in range(self.columns) for down in range(1 - column % 2, 2 * self.rows + 1, 2)
        ]

    def name(self, place: Hex) -> str:
        lap, letter = divmod(place.column + self.first_column, 26)
        return chr(ord("A") + letter) * (lap + 1) + str(place.row + self.first_row)

    def middle(self, place: Hex) -> tuple[float, float]:
        return place.column * self.spacing[0], place.down * self.spacing[1] / 2

    def center(self, place: Hex) -> Point:
        x, y = self.middle(place)
        return min(int(x), self.size[0] - 1), min(int(y), self.size[1] - 1)

    def owners(self) -> NDArray[np.int16]:
        """For each pixel, which of `places` has the nearest center, with the hexes stretched to be regular."""
        across = (np.arange(self.size[0]) + 0.5) / self.spacing[0]
        down = (np.arange(self.size[1]) + 0.5) / self.spacing[1]
        rows = np.minimum(down.astype(int), self.rows - 1), np.minimum((down + 0.5).astype(int), self.rows)
        gaps = (down - rows[0] - 0.5) ** 2, (down - rows[1]) ** 2
        left = np.minimum(across.astype(int), self.columns - 2)
        owner = np.empty(self.size, np.int16)
        for column in range(self.columns - 1):
            strip = left == column
            past = across[strip, None] - column
            odd, first = column % 2, column * self.rows + column // 2
            nearer = 0.75 * past**2 + gaps[odd] <= 0.75 * (1 - past) ** 2 + gaps[1 - odd]
            owner[strip] = np.where(nearer, first + rows[odd], first + self.rows + odd + rows[1 - odd])
        return owner
