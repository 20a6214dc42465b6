"""The way to the tree for syntax that is newer than the running Python, or is rare."""
