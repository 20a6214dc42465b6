"""Ascend C operators, held against their C++ or JSON definitions."""
