"""Dynamic shapes."""
