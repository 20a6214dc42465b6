"""The quick way to the tree, for all that the running Python can parse."""
