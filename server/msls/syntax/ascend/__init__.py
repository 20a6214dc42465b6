"""Readers of the two forms in which an Ascend C operator is defined."""
