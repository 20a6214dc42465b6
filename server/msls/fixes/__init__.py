"""Builders of minimal edits to the original text. Each gives None where it cannot do its job."""
