"""Libraries other than MindSpore that the analyser must tell apart from project code."""

# A project file with one of these names is a submodule, not what `import NAME` means.
NEVER_IN_PROJECT = frozenset(
    "mindspore numpy torch abc argparse builtins collections contextlib copy dataclasses enum "
    "functools inspect io itertools json logging math numbers operator os pathlib pytest random re "
    "subprocess sys time types typing unittest warnings".split()
)

# Their functions leave the lists, dicts and objects that they are given as they were.
KEEP_THEIR_ARGUMENTS = frozenset(
    "mindspore numpy builtins copy inspect itertools json logging math os pprint warnings".split()
)

# Importing one of these gives MindSpore's classes and modules many of PyTorch's names.
PATCH_MINDSPORE = frozenset({"mindnlp", "mindtorch", "msadapter", "ms_adapter", "mindhf"})
PATCHED_BY_LIBRARIES = (
    *(f"mindspore.{owner}*" for owner in ("", "Tensor.", "Parameter.", "nn.", "nn.Cell.", "ops.")),
    # mindnlp before 0.4 replaces these with ones that take PyTorch's arguments.
    *(f"mindspore.{name}" for name in ("ops.zeros", "ops.ones", "nn.LayerNorm", "nn.Dropout")),
)

# A decorator that adds to the words by which an initializer may be named.
REGISTERS_INITIALIZER = "mindspore.common.initializer._register"
# An argument that accepts this word takes the name of any initializer.
AN_INITIALIZER = "xavier_uniform"
