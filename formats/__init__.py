"""Readers that turn users' files into publications."""
