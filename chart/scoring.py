"""How well a passage discloses a feature, from 0 to 1, and the verdict that a score earns."""

STRONG = 0.7
PARTIAL = 0.4
CANDIDATE = 0.65
