"""Maps: their hexes and terrain, line of sight, and what a shot takes from them."""
