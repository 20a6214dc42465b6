"""Builders of changes to the original text. Each gives None where it cannot do its job.

One span in place of another is a text edit. What changes structure is one of `codemods/`.
"""
