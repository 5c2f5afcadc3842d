"""Dice, odds, tallies, refusals and questions. Knows no game and does no I/O."""
