"""The code that is measured, as it lies in the corpus folder."""

from __future__ import annotations

from typing import NamedTuple


class Sample(NamedTuple):
    """The files that match `pattern` under `folder` make a project."""

    title: str
    folder: str
    pattern: str = "**/*"


MINDCV = Sample("mindcv", "mindcv", "mindcv/**/*")
MINDONE = Sample("mindone", "mindone", "mindone/**/*")
GAN = Sample("MindSpore-GAN", "MindSpore-GAN")
NOTEBOOKS = Sample("the docs' notebooks", "docs", "**/*.ipynb")
OFFICIAL = Sample("`official/` of the models", "models/official")
LARGE_WORKSPACE = Sample("all of the models", "models")
MODEL_PROJECT = Sample("the models' Transformer", "models/official/nlp/Transformer")

# In MODEL_PROJECT: 1,152 lines, which seven scripts reach.
MODEL = "src/transformer_model.py"
# In NOTEBOOKS.
NOTEBOOK = "tutorials/source_zh_cn/generative/cyclegan.ipynb"
# In GAN: argparse, two networks and a hand-written loop, in 213 lines.
TRAINING_SCRIPT = "implementations/dcgan/dcgan.py"
