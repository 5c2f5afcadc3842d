"""The rolls that more than one rule makes. In a DR the colored die comes first."""

from hexspine.core.dice import Roll

DR = (6, 6)
TO_HIT = Roll("To Hit", DR)
TO_KILL = Roll("To Kill", DR)
IFT = Roll("IFT", DR)
MORALE_CHECK = Roll("Morale check", DR)
TASK_CHECK = Roll("Task check", DR)
RANDOM_SELECTION = "Random Selection"
ENTRENCHING = Roll("Entrenching", DR)
