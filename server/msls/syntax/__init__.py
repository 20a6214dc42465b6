"""Parsing with libcst, lowered to a small immutable tree with spans."""
