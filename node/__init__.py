"""The local Elasticsearch node: build, start and stop."""
