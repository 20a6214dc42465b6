"""The structure of a Cell, in either mode."""
