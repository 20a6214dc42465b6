"""What the interpreter knows of a value, and how two possibilities join."""
