"""Gun Duels (C2.2401)."""
