"""What Python's built-ins, its standard library and the usual configuration libraries do."""
