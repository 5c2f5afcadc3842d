"""A whole game of ASL: the sequence of play, on the rules that answer the questions."""
