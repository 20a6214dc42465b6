"""Which model stands for which name."""

from __future__ import annotations

from functools import partial

from msls.interpreter.models.data_sets import (
    iterators,
    pictures,
    pipelines,
    records,
    sources,
    steps,
)
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.python.registry import Model
from msls.interpreter.state.data_sets import DataSet, Rows
from msls.knowledge.data_sets import MODULE
from msls.values.base import Site, Value
from msls.values.pictures import Picture

_CONVERTED = ("Cifar10", "Cifar100", "Csv", "ImageNet", "Mnist", "TFRecord")
_BY_NAME: dict[str, Model[MindSporeMachine]] = {
    **pictures.MODELS,
    f"{MODULE}.zip": steps.zip_all,
    f"{MODULE}.Schema": records.schema,
    "mindspore.FileWriter": records.file_writer,
    **{f"mindspore.{source}ToMR": records.converter for source in _CONVERTED},
}
_FAMILIES = ("vision", "transforms", "text", "audio")
_NO_TRANSFORMS = ("Vocab", "SentencePieceVocab", "Vectors", "GloVe", "FastText", "CharNGram")


def model_of(name: str) -> Model[MindSporeMachine] | None:
    if name in _BY_NAME or not name.startswith(MODULE):
        return _BY_NAME.get(name)
    *modules, last = name.split(".")[2:]
    if not last[:1].isupper() or any(module[:1].isupper() for module in modules):
        return None
    if not modules and last.endswith("Dataset") and last != "Dataset":
        return partial(sources.open_source, last)
    if not modules and last.endswith("Sampler"):
        return partial(sources.sampler, name)
    if last == "ToNumpy" or (modules and modules[0] in _FAMILIES and last not in _NO_TRANSFORMS):
        return partial(pipelines.make_transform, name)
    return None


def attribute(machine: MindSporeMachine, owner: Value, name: str, site: Site) -> Value:
    if isinstance(owner, DataSet):
        return steps.method(machine, owner, name, site)
    if isinstance(owner, Rows):
        return iterators.method(machine, owner, name, site)
    return (
        pictures.attribute(machine, owner, name)
        if isinstance(owner, Picture)
        else pictures.method_of_unknown(machine, name)
    )
