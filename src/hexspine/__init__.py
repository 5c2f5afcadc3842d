"""What to roll, why, and the exact chances, for the heavy weapons of tabletop wargames.

The three names exported here are the whole public Python interface. Everything else is internal.
"""

from hexspine.core.answer import Answer
from hexspine.core.errors import MalformedError
from hexspine.referee import ask

__all__ = ["Answer", "MalformedError", "ask"]
