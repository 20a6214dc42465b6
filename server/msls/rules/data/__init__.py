"""Data sets: their columns, transforms, options and iterators."""
