"""What the interpreter notices, and in which context. Rules decide whether it is a fault."""
