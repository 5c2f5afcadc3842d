"""Whole games: players, matches, saved games and batches. It knows only the game interface."""
