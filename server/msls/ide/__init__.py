"""Diagnostics, actions and hovers as plain data, for any editor protocol."""
