"""Attributes of custom and built-in operators."""
