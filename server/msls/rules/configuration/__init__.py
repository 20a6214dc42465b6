"""MS851 to MS869: a script's settings. See docs/configuration.md."""
