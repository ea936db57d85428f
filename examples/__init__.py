"""Invented patents and cases for the demo."""
