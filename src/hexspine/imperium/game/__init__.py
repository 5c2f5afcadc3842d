"""Whole games of New Imperium."""
