"""What saving and loading do. Each entry was run on 2.0, 2.7 and 2.10, on CPU."""

from __future__ import annotations

from string import ascii_letters, digits

from msls.knowledge.behaviours import RAISES_ON_2_0, RAISES_ON_2_0_THEN_WRONG

SAVING_A_DICT = RAISES_ON_2_0
SAVING_A_LIST_OF_PARAMETERS = RAISES_ON_2_0
# After an entry that it takes, `save_checkpoint` writes that one again in place of this.
SAVING_A_LATER_ENTRY_THAT_IS_NO_PARAMETER = RAISES_ON_2_0_THEN_WRONG

# Loading converts within each of these, unless it is strict.
CONVERTIBLE = (
    frozenset({"float16", "bfloat16", "float32", "float64"}),
    frozenset({"int8", "int16", "int32", "int64"}),
)
EXPORT_NAME_CHARACTERS = frozenset(ascii_letters + digits + "@_-.:/\\")
# These give a Parameter itself back where they have nothing to do.
MAY_KEEP_A_PARAMETER = frozenset(
    "astype cast Cast contiguous copy detach float half move_to to type type_as".split()
)
# PyTorch's names for a layer's weights, and MindSpore's.
PYTORCH_NAMES = {
    "weight": ("gamma", "embedding_table"),
    "bias": ("beta",),
    "running_mean": ("moving_mean",),
    "running_var": ("moving_variance",),
}
