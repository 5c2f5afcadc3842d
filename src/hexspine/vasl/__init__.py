"""Readers for the VASL files that ASL players already own."""
