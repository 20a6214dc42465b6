"""Makes a CPU build of MindSpore say that it runs on a GPU until it is told to use the CPU."""

import mindspore

_set_context, _get_context = mindspore.set_context, mindspore.get_context
_chosen = {"device_target": "GPU"}


def set_context(**options):
    if "device_target" in options:
        _chosen["device_target"] = options.pop("device_target")
    _set_context(**options)


mindspore.set_context = set_context
mindspore.get_context = lambda name: _chosen.get(name) or _get_context(name)
