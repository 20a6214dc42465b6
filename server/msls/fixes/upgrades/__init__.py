"""Rewrites of code for an older release that keep its numbers, and reach past one call."""
