"""Findings of the execution check, which come from a real run. `verify/` reports them."""
