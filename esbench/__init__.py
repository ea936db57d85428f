"""Patent invalidity search on Elasticsearch."""
