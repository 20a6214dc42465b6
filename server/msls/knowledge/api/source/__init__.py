"""Reads the API of a release from its Python source, which is never imported."""
