"""Text to vectors, and their cache."""
