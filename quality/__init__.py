"""Patent quality from similar papers."""
