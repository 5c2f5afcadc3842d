"""Vehicles as targets, and their crews."""
