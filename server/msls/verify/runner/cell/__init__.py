"""Builds one Cell as the project does, and puts it through its steps. Start at `steps.py`."""
