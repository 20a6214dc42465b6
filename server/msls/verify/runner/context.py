"""Selects the device and the mode, and holds them against the user's code if told to."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from .journal import Journal
from .libraries import ms

MODES = {"graph": 0, "pynative": 1}
_DEVICES = ("CPU", "GPU", "Ascend", "Davinci")
_ACCELERATOR_OPTIONS = ("ascend_config", "gpu_config", "max_device_memory")

set_context = ms.set_context


def configure(job: dict[str, Any], journal: Journal) -> None:
    device, device_id, mode = job["device"], job["device_id"], job["mode"]
    if device is not None and device != ms.get_context("device_target"):
        _set_quietly(device_target=device)
    if device_id is not None and device != "CPU":
        _set_quietly(device_id=device_id)
    if mode is not None:
        set_context(mode=MODES[mode])
    # Else an error surfaces some lines after its cause.
    with suppress(Exception):
        _set_quietly(pynative_synchronize=True)
    journal.note_context()

    def is_held(name: str, value: object) -> bool:
        """A value that MindSpore would refuse is let through, to be refused."""
        if name == "mode":
            return mode is not None and value in MODES.values()
        if name == "device_target":
            return bool(job["holds_device"]) and value in _DEVICES
        on_cpu = job["holds_device"] and device == "CPU"
        if name == "device_id":
            return device_id is not None or bool(on_cpu)
        return name in _ACCELERATOR_OPTIONS and bool(on_cpu)

    def let_through(options: dict[str, Any]) -> dict[str, Any]:
        held = {name: value for name, value in options.items() if is_held(name, value)}
        for name in {"mode", "device_target", "device_id"} & held.keys():
            journal.write("overridden", name=name, value=str(held[name]))
        return {name: value for name, value in options.items() if name not in held}

    def note_card(card: object) -> None:
        if isinstance(card, int):
            journal.write("card", card=card)

    @wraps(set_context)
    def guarded_set_context(*arguments: Any, **options: Any) -> None:
        options = let_through(options)
        note_card(options.get("device_id"))
        set_context(*arguments, **options)
        journal.note_context()

    _replace("set_context", guarded_set_context, "mindspore.context")
    set_device = getattr(ms, "set_device", None)
    if set_device is not None:

        def guarded_set_device(device_target: Any, device_id: Any = None) -> None:
            is_free = bool(let_through({"device_target": device_target}))
            target = device_target if is_free else device
            card = job["device_id"]
            # The number of an accelerator's card means nothing to the CPU.
            if card is None and (target == device_target or target != "CPU"):
                card = device_id
            elif device_id is not None:
                journal.write("overridden", name="device_id", value=str(device_id))
            note_card(card)
            if is_free or (card is not None and job["device_id"] is None):
                set_device(target, card)
            journal.note_context()

        _replace("set_device", guarded_set_device, "mindspore.device_manager")


def _set_quietly(**options: Any) -> None:
    """Warnings that these options are deprecated would look like the user's own."""
    logging.disable(logging.WARNING)
    try:
        set_context(**options)
    finally:
        logging.disable(logging.NOTSET)


def _replace(name: str, function: Callable[..., None], home: str) -> None:
    for module in (ms, sys.modules.get(home)):
        if module is not None:
            setattr(module, name, function)
