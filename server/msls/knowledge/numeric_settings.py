"""The numbers that scripts take from their settings. MindSpore converts none from a string."""

from __future__ import annotations

_INTS = (
    "batch_size buffer_size device_id device_num epoch global_rank keep_checkpoint_max "
    "max_call_depth num_parallel_workers num_shards save_checkpoint_steps seed shard_id sink_size"
)
_FLOATS = "beta1 beta2 eps learning_rate loss_scale max_lr min_lr momentum weight_decay"

# By name, in whichever signature it stands.
NUMERIC_PARAMETERS = {
    **dict.fromkeys(_INTS.split(), "int"),
    **dict.fromkeys(_FLOATS.split(), "float"),
}
# Of functions that take `**kwargs`.
IN_KEYWORDS = {
    "mindspore.set_context": ("device_id", "max_call_depth"),
    "mindspore.set_auto_parallel_context": ("device_num", "global_rank"),
}
# Of an optimizer's group of parameters.
GROUP_KEYS = ("lr", "weight_decay")
