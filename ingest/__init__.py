"""Files to index: text first, then vectors."""
