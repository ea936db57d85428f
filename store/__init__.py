"""The connection, the named indices, and reads and writes on them."""
