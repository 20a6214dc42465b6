"""Planning a run: what to send, how to build a Cell, and what to call it with."""
