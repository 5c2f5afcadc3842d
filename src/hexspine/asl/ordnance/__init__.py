"""One shot by a Gun or other ordnance (Chapter C)."""
