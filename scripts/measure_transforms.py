"""Measure what each vision transform makes of each form of picture, in a real pipeline.

    PYTHON_WITH_MINDSPORE scripts/measure_transforms.py

It replaces that release's part of server/msls/knowledge/tables/transforms.json. A transform's
entry has one word for each of FORMS: `pil` or `array` for what comes out, or `-` if it raises.
"""

import importlib
import io
import json
from pathlib import Path

import mindspore
import numpy as np
from mindspore import dataset
from mindspore.dataset import vision
from PIL import Image

TABLE = Path(__file__).parents[1] / "server/msls/knowledge/tables/transforms.json"
HEIGHT, WIDTH = 12, 10
# A chance of one, so that a transform which may leave a picture alone does not.
ARGUMENTS = {
    "AdjustBrightness": (2.0,), "AdjustContrast": (2.0,), "AdjustGamma": (2.0,),
    "AdjustHue": (0.2,), "AdjustSaturation": (2.0,), "AdjustSharpness": (2.0,),
    "Affine": (10, [0.1, 0.1], 1.1, [1.0, 1.0]), "AutoAugment": (), "AutoContrast": (),
    "CenterCrop": (2,), "Crop": ((0, 0), 2), "CutOut": (2,), "Cutout": (2,), "Decode": (),
    "Equalize": (), "Erase": (0, 0, 2, 2), "GaussianBlur": (3,), "Grayscale": (),
    "HWC2CHW": (), "HorizontalFlip": (), "Invert": (), "Normalize": ([0.5], [0.5]),
    "NormalizePad": ([0.5] * 3, [0.5] * 3), "Pad": (1,), "PadToSize": (16,), "Posterize": (4,),
    "RandAugment": (), "RandomAdjustSharpness": (2.0, 1.0), "RandomAffine": (10,),
    "RandomAutoContrast": (0.0, None, 1.0), "RandomColor": (), "RandomColorAdjust": (0.4, 0.4, 0.4),
    "RandomCrop": (2,), "RandomCropDecodeResize": (4,), "RandomEqualize": (1.0,),
    "RandomErasing": (1.0,), "RandomGrayscale": (1.0,), "RandomHorizontalFlip": (1.0,),
    "RandomInvert": (1.0,), "RandomLighting": (), "RandomPerspective": (0.5, 1.0),
    "RandomPosterize": (), "RandomResize": ((4, 4),), "RandomResizedCrop": (4,),
    "RandomRotation": (10,), "RandomSharpness": (), "RandomSolarize": (),
    "RandomVerticalFlip": (1.0,), "Rescale": (0.5, 0.0), "Resize": ((4, 4),),
    "ResizedCrop": (0, 0, 2, 2, (4, 4)), "Rotate": (10,), "Solarize": (100,),
    "ToPIL": (), "ToTensor": (), "TrivialAugmentWide": (), "VerticalFlip": (),
}  # fmt: skip


def encoded():
    file = io.BytesIO()
    Image.new("RGB", (WIDTH, HEIGHT)).save(file, "JPEG")
    return np.frombuffer(file.getvalue(), np.uint8)


# The sample, whether it reaches the transform as a PIL image, and in how many columns.
FORMS = {
    "encoded": (encoded(), False),
    "pil": (np.ones((HEIGHT, WIDTH, 3), np.uint8), True),
    "hwc": (np.ones((HEIGHT, WIDTH, 3), np.uint8), False),
    "hwc float": (np.ones((HEIGHT, WIDTH, 3), np.float32), False),
    "hwc int64": (np.ones((HEIGHT, WIDTH, 3), np.int64), False),
    "chw": (np.ones((3, HEIGHT, WIDTH), np.uint8), False),
    "chw float": (np.ones((3, HEIGHT, WIDTH), np.float32), False),
    "hw": (np.ones((HEIGHT, WIDTH), np.uint8), False),
    "hw1": (np.ones((HEIGHT, WIDTH, 1), np.uint8), False),
    "batch": (np.ones((2, HEIGHT, WIDTH, 3), np.uint8), False),
    "pair": (np.ones((HEIGHT, WIDTH, 3), np.uint8), False, 2),
}


def outcome(module, name, sample, is_pil, count=1):
    # The old modules do not mix with the new one in a `map`.
    steps = [getattr(module, "ToPIL", lambda: Image.fromarray)()] if is_pil else []
    steps.append(getattr(module, name)(*ARGUMENTS[name]))
    kinds = []

    def note_kind(*pictures):
        kinds.append("pil" if isinstance(pictures[0], Image.Image) else "array")
        return pictures

    names = ["image", "mask"][:count]
    data = dataset.GeneratorDataset([(sample,) * count], names, shuffle=False)
    try:
        next(data.map([*steps, note_kind], names).create_tuple_iterator(num_epochs=1))
    except RuntimeError:
        return "-"
    return kinds[0]


def modules():
    yield "", vision
    for name in ("c_transforms", "py_transforms"):
        try:
            module = importlib.import_module(f"{vision.__name__}.{name}")
        except ImportError:
            continue
        yield f"{name}.", module


def main():
    dataset.config.set_num_parallel_workers(1)
    dataset.config.set_seed(1)
    measured = {
        prefix + name: " ".join(outcome(module, name, *form) for form in FORMS.values())
        for prefix, module in modules()
        for name in ARGUMENTS
        if hasattr(module, name)
    }
    table = json.loads(TABLE.read_text()) if TABLE.exists() else {}
    table["forms"] = list(FORMS)
    table[".".join(mindspore.__version__.split(".")[:2])] = measured
    TABLE.write_text(json.dumps(table, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
