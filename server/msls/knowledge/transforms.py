"""What the transforms of `mindspore.dataset` do. tables/transforms.json says what each takes."""

from __future__ import annotations

import json
from enum import Enum
from functools import cache
from typing import Any

from msls.knowledge.api.tables import TABLES
from msls.knowledge.effects import Behaviour, Effect


class Form(Enum):
    """A kind of sample that each vision transform was run on."""

    ENCODED = "encoded"
    PIL = "pil"
    HWC = "hwc"
    HWC_FLOAT = "hwc float"
    HWC_INT64 = "hwc int64"
    CHW = "chw"
    CHW_FLOAT = "chw float"
    GREY = "hw"
    ONE_CHANNEL = "hw1"
    BATCH = "batch"
    TWO_COLUMNS = "pair"


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# They take the first two axes for height and width, and keep the shape.
MOVE_PIXELS = _names(
    "Affine GaussianBlur HorizontalFlip Perspective RandomAffine RandomHorizontalFlip "
    "RandomPerspective RandomVerticalFlip VerticalFlip"
)
# They keep the shape and the dtype, and so do those above.
CHANGE_VALUES = _names(
    "AdjustBrightness AdjustContrast AdjustGamma AdjustHue AdjustSaturation AdjustSharpness "
    "AutoAugment AutoContrast CutOut Cutout Equalize Erase Invert Posterize RandAugment "
    "RandomAdjustSharpness RandomAutoContrast RandomColor RandomColorAdjust RandomEqualize "
    "RandomErasing RandomGrayscale RandomInvert RandomLighting RandomPosterize RandomSharpness "
    "RandomSolarize Solarize TrivialAugmentWide Fill"
)
# They give a waveform or a spectrogram of the same shape.
FILTER_SOUND = _names(
    "AllpassBiquad AmplitudeToDB BandBiquad BandpassBiquad BandrejectBiquad BassBiquad Biquad "
    "Contrast DBToAmplitude DCShift DeemphBiquad EqualizerBiquad Fade FrequencyMasking Gain "
    "HighpassBiquad LowpassBiquad Overdrive TimeMasking TrebleBiquad Vol"
)
TOKENIZERS = _names("UnicodeCharTokenizer WhitespaceTokenizer PythonTokenizer")


@cache
def _table() -> dict[str, Any]:
    return dict(json.loads((TABLES / "transforms.json").read_text(encoding="utf-8")))


@cache
def _outcomes(key: str, form: Form) -> dict[str, str]:
    """By release. `key` is like `Resize` or `py_transforms.Resize`."""
    place = _table()["forms"].index(form.value)
    releases = ((label, rows) for label, rows in _table().items() if label != "forms")
    return {label: rows[key].split()[place] for label, rows in releases if key in rows}


@cache
def refusal(key: str, *forms: Form) -> Behaviour | None:
    """Where the transform refuses all of these forms. None if it does so in no release."""
    effects = {
        label: Effect.RAISES
        if all(_outcomes(key, form)[label] == "-" for form in forms)
        else Effect.FINE
        for label in _outcomes(key, forms[0])
    }
    return Behaviour(effects) if Effect.RAISES in effects.values() else None


def takes(key: str, form: Form) -> bool:
    return bool(_outcomes(key, form)) and refusal(key, form) is None


def may_give_pil(key: str) -> bool:
    """When it is given a PIL image."""
    return set(_outcomes(key, Form.PIL).values()) != {"array"}
