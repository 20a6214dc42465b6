"""Shape and dtype functions, shared by `nn`, `ops`, `mint`, Tensor methods and NumPy."""

from msls.operators import creation, elementwise, joining, layers, movement, products, reduction
from msls.operators.registry import OPERATORS

__all__ = [
    "OPERATORS",
    "creation",
    "elementwise",
    "joining",
    "layers",
    "movement",
    "products",
    "reduction",
]
