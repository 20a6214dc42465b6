"""Picks entry points, runs the rules, caches results, applies fixes and checks again."""
