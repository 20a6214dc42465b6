"""What `set_context` and `set_device` have set."""

from __future__ import annotations

from msls.values.base import Value
from msls.values.objects import State

MODE = State(Value)
SYNTAX_LEVEL = State(Value)
DEVICE = State(Value)
JIT_LEVEL = State(Value)
