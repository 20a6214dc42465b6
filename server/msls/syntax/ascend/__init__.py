"""Readers of the C++ and JSON in which custom operators are defined."""
