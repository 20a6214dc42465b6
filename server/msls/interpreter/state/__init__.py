"""The state of MindSpore's objects, and how to read it. Models write it; rules only read."""
