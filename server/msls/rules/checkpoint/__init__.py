"""MS871 to MS899: checkpoints and export. See docs/checkpoints.md."""
