"""Cuts a script's training short. Start at `cutting.py`."""
