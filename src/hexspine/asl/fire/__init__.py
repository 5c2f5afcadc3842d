"""Attacks that go straight to the Infantry Fire Table."""
