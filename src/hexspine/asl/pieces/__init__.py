"""Guns and vehicles: what their counters say, and where they are found by name."""
