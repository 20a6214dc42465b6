"""Holds what a log says against the code that it names."""
