"""The `msls` command."""
