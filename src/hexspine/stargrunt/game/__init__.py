"""Whole games of Stargrunt II."""
