"""Shape and dtype functions, shared by `nn`, `ops`, `mint`, Tensor methods and NumPy."""

import importlib
import pkgutil

from msls.operators.registry import OPERATORS

__all__ = ["OPERATORS"]

for _family in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_family.name}")
