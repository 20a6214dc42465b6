"""Abstract interpretation of modules, `__init__`, `construct` and `bprop`. It records facts."""
