"""Cases, metrics and comparisons, for any search system."""
