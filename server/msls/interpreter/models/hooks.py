"""MindSpore's answers to what Python's semantics ask. See `python/framework.py`."""

from __future__ import annotations

from collections.abc import Iterable

from msls.interpreter.models import (
    adoption,
    api_names,
    cells,
    externals,
    instances,
    iteration,
    tensor_attributes,
    tensor_control,
    tensor_operators,
)
from msls.interpreter.models.machine import MindSporeMachine
from msls.interpreter.models.registry import all_models


def _last_names(paths: Iterable[str]) -> list[str]:
    return [path.rpartition(".")[2] for path in paths]


class Interpreter(MindSporeMachine):
    inherited_methods = ("__init__", "__call__", "construct")
    registering_decorator = "bprop_getters"
    external_methods = frozenset({*inherited_methods, *_last_names(all_models().functions)})
    external_attributes = frozenset(_last_names(all_models().attributes))

    external_module = api_names.external_module
    check_import = api_names.check_module
    import_works = api_names.import_works
    read_member = api_names.read_member
    star_member = api_names.star_member
    call_external = externals.call_external

    bases_of = instances.bases_of
    inherited = instances.inherited
    check_inherited = instances.check_inherited
    derives_from_known = instances.derives_from_known
    is_concrete = instances.is_concrete
    is_worth_assuming = instances.is_worth_assuming
    note_created = instances.note_created
    call_built_in = cells.call_built_in
    attribute_from_base = instances.attribute_from_base
    note_read = instances.note_read
    intercept_write = instances.intercept_write
    note_item_written = adoption.note_item
    escape_instance = instances.escape_instance

    foreign_attribute = tensor_attributes.read
    write_foreign_attribute = tensor_attributes.write
    classes_of = instances.classes_of
    array_unary = tensor_operators.unary
    array_binary = tensor_operators.binary
    array_item = tensor_operators.item
    item_of_unknown = tensor_operators.item_of_unknown
    write_array_item = tensor_operators.write_item
    compare_with_none = tensor_operators.compare_with_none
    convert = iteration.convert
    note_loop = iteration.note_loop
    note_length = iteration.note_length

    execute_run_time_if = tensor_control.execute_if
    follow_run_time_while = tensor_control.follow_while
    note_alternatives = tensor_control.note_alternatives
