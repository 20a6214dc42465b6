"""Python's semantics, on abstract values. It knows no MindSpore: see `framework.py`."""
