"""Claims to a ranking."""
