"""Index settings, analyzers and fields, as JSON."""
