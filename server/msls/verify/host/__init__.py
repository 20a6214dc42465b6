"""Reaching the host of a run: this machine, or another over ssh."""
