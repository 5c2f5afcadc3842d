"""Personnel: their counters, their morale, and what the IFT does to them."""
