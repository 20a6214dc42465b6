"""Keeps a run from changing the project. `entry.py` chooses the way; `view.py` is common to all."""

# From the strongest to the weakest.
WAYS = ("overlay", "landlock", "mirror")
