"""MindSpore's functions that open files in C++, which get a path that is already safe."""

from __future__ import annotations

import importlib
import inspect
import json
import os
import re
import sys
import tempfile
from contextlib import suppress
from functools import wraps
from typing import Any, Callable

from .file_calls import Place, is_path
from .patching import Function, unguarded
from .view import View

Active = Callable[[], "View | None"]

# Each with the parameters that name what it writes.
_WRITERS = {
    "mindspore.mindrecord:FileWriter.__init__": "file_name",
    "mindspore.mindrecord:FileWriter.open_for_append": "file_name",
    "mindspore.dataset:Dataset.save": "file_name",
    "mindspore.dataset:serialize": "json_filepath",
    "mindspore.dataset.vision:write_file": "filename",
    "mindspore.dataset.vision:write_jpeg": "filename",
    "mindspore.dataset.vision:write_png": "filename",
    "mindspore:save_checkpoint": "ckpt_file_name",
    "mindspore:export": "file_name",
    "mindspore:save_mindir": "file_name",
    "mindspore:export_split_mindir": "file_name",
    "mindspore:ckpt_to_safetensors": "save_path",
    "mindspore:unified_safetensors": "dst_dir",
    "mindspore.onnx:export": "file_name",
    "mindspore:SummaryRecord.__init__": "log_dir",
    "mindspore:Profiler.__init__": "output_path",
    "mindspore.profiler:tensorboard_trace_handler": "dir_name",
    "mindspore:set_context": "save_graphs_path compile_cache_path print_file_path",
    "mindspore:set_auto_parallel_context": "strategy_ckpt_save_file group_ckpt_save_file",
    "safetensors.numpy:save_file": "filename",
    "sqlite3:connect": "database",
}
# These must find what the run has written under an absolute path.
_READERS = {
    "mindspore:load_checkpoint": "ckpt_file_name",
    "mindspore:load": "file_name",
    "mindspore.mindrecord:FileReader.__init__": "file_name",
}
_DATA_SET_FILES = "dataset_dir dataset_file dataset_files annotation_file"
_VARIABLES = (
    "MS_COMPILER_CACHE_PATH",
    "MS_DEV_SAVE_GRAPHS_PATH",
    "MS_OM_PATH",
    "MS_RDR_PATH",
    "MS_DIAGNOSTIC_DATA_PATH",
    "GLOG_log_dir",
    "ASCEND_PROCESS_LOG_PATH",
    "ASCEND_WORK_PATH",
    "ASCEND_CACHE_PATH",
)
_DUMP_CONFIGURATION = "MINDSPORE_DUMP_CONFIG"
# What a writer adds to the name that it is given.
_ENDINGS = r"(\d*(\.db)?|\.(mindir|onnx|air|ckpt|safetensors|npy)|_graph\.mindir|_variables|-\w+)"
# What MindSpore makes in a folder that it is given, and in the working folder.
_LITTER = re.compile(
    r"rank_\d+|kernel_meta\w*|graph_cache|profiler|fusion_result\.json|.*\.(ir|dot|dat)"
)


def replacements(active: Active) -> dict[Function, Function]:
    """Gives the functions. Methods are replaced in their classes."""
    found: dict[Function, Function] = {}
    readers = dict(_READERS)
    for name in dir(sys.modules.get("mindspore.dataset")):
        if name.endswith("Dataset") and name not in ("Dataset", "GeneratorDataset"):
            readers[f"mindspore.dataset:{name}.__init__"] = _DATA_SET_FILES
    for table, prepare in ((_WRITERS, for_writing), (readers, _for_reading)):
        for name, parameters in table.items():
            # Each release has only some of them.
            with suppress(ImportError, AttributeError):
                module, _, member = name.partition(":")
                owner: Any = importlib.import_module(module)
                *classes, last = member.split(".")
                for each in classes:
                    owner = getattr(owner, each)
                original = getattr(owner, last)
                wrapper = _preparing(original, parameters.split(), prepare, active)
                if not classes:
                    found[original] = wrapper
                elif wrapper is not original:
                    is_static = not inspect.isfunction(inspect.getattr_static(owner, last))
                    setattr(owner, last, staticmethod(wrapper) if is_static else wrapper)
    _watch_variables(active)
    return found


def _preparing(
    original: Function, names: list[str], prepare: Callable[[View, Any], Any], active: Active
) -> Function:
    try:
        order = list(inspect.signature(original).parameters)
    except ValueError:
        order = names
    if "kwargs" not in order and set(order).isdisjoint(names):
        return original

    @wraps(original)
    def call(*arguments: Any, **options: Any) -> Any:
        view = active()

        def prepared(name: str, value: Any) -> Any:
            if view is None or name not in names:
                return value
            if isinstance(value, list):
                return [prepared(name, each) for each in value]
            with unguarded():
                return prepare(view, value) if is_path(value) else value

        return original(
            *map(prepared, [*order, *[""] * len(arguments)], arguments),
            **{name: prepared(name, value) for name, value in options.items()},
        )

    return call


def _for_reading(view: View, path: Any) -> Any:
    return _reaching(Place(view, path, None, follow=True))


def for_writing(view: View, path: Any) -> Any:
    place = Place(view, path, None, follow=True, to_change=True)
    if place.is_inside:
        view.own(place.path)
        if os.path.isdir(place.path):
            _own_matches(view, place.path, _LITTER)
        folder, name = os.path.split(place.path)
        _own_matches(view, folder, re.compile(re.escape(name) + _ENDINGS))
    return _reaching(place)


def _reaching(place: Place) -> Any:
    """The path as it was given, if that takes the kernel to the right place."""
    is_direct = os.path.realpath(os.fsdecode(place.given)) == os.path.realpath(place.path)
    return place.given if is_direct else place.argument


def _own_matches(view: View, folder: str, pattern: re.Pattern[str]) -> None:
    with suppress(OSError):
        for name in filter(pattern.fullmatch, os.listdir(folder)):
            path = os.path.join(folder, name)
            if not os.path.isdir(path) or _LITTER.fullmatch(name) or name.endswith("_variables"):
                view.own_tree(view.locate(path, "/", to_change=True))


def own_the_way(view: View, path: str) -> None:
    """Makes `..` in `path` mean the same to the kernel as to the view."""
    for dots in re.finditer(r"/\.\.(?=/|$)", path):
        view.own(view.locate(path[: dots.start()] or "/", os.getcwd(), to_change=True))


def prepare_environment(view: View) -> None:
    """For what MindSpore writes unasked, and where its variables send it."""
    with unguarded():
        for_writing(view, ".")
    for name in (*_VARIABLES, _DUMP_CONFIGURATION):
        if name in os.environ:
            os.environ[name] = os.environ[name]


def _watch_variables(active: Active) -> None:
    kind: Any = type(os.environ)
    original = kind.__setitem__

    def set_variable(environment: Any, name: Any, value: Any) -> None:
        view = active()
        if view is not None and value and isinstance(value, str):
            with unguarded():
                if name in _VARIABLES:
                    value = for_writing(view, value)
                elif name == _DUMP_CONFIGURATION:
                    value = _dump_configuration(view, value)
        original(environment, name, value)

    kind.__setitem__ = set_variable


def _dump_configuration(view: View, path: str) -> str:
    """It names the folder of the dump, by an absolute path."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        with open(_for_reading(view, path), "rb") as file:
            settings = json.load(file)
        common = settings["common_dump_settings"]
        given, common["path"] = common["path"], for_writing(view, common["path"])
        if given != common["path"]:
            descriptor, path = tempfile.mkstemp(".json")
            with open(descriptor, "w", encoding="ascii") as copy:
                json.dump(settings, copy)
    return path
