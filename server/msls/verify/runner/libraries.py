"""The user's MindSpore and NumPy, which msls itself does not depend on."""

from importlib import import_module
from typing import Any

ms: Any = import_module("mindspore")
np: Any = import_module("numpy")
