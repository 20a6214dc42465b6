"""The Cell under test, built alike in every process."""

from __future__ import annotations

import random
from typing import Any

from ..libraries import ms, np
from .building import load_builder
from .replay import NoArgumentsError
from .tensors import as_array, summarise


class NotACellError(Exception):
    pass


def _seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    ms.set_seed(seed)


class Subject:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job = job
        self.net: Any = None

    def load(self) -> dict[str, Any]:
        _seed(1)
        self._builder, left_out = load_builder(self.job)
        try:
            self.net = self.build()
        except Exception as error:
            if left_out:
                raise NoArgumentsError(left_out[0]) from error
            raise
        weights = [float(np.abs(as_array(p)).sum()) for p in self.net.get_parameters()]
        return {"weights": weights, "left_out": left_out}

    def build(self, seed: int = 1) -> Any:
        _seed(seed)
        net = self._builder()
        if not isinstance(net, ms.nn.Cell):
            raise NotACellError(type(net).__name__)
        # Weights are drawn on first use, whose order depends on the mode.
        net.init_parameters_data()
        if self.job["training"]:
            net.set_train(True)
        return net

    def is_random(self, inputs: list[Any], first: object, again: object) -> bool:
        """Whether it is chance, and not state, that gave two outputs for the same inputs."""
        # As text, NaN equals NaN.
        if str(first) == str(again):
            return False
        try:
            return str(summarise(self._twin()(*inputs))) != str(first)
        except Exception:
            return True

    def _twin(self) -> Any:
        """Has the first weights of `net`, but draws other random numbers."""
        weights = list(self.build().get_parameters())
        twin = self.build(seed=2)
        for parameter, weight in zip(twin.get_parameters(), weights):
            parameter.set_data(ms.Tensor(as_array(weight), weight.dtype))
        return twin
