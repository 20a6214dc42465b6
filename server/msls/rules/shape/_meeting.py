"""The words for two axes that meet and differ."""

from __future__ import annotations

from msls.operators.facts import AxesDiffer
from msls.rules.common.operations import subject
from msls.rules.report import Note
from msls.rules.shape._history import history, shape_text
from msls.text.language import Text


def worded(template: Text, fact: AxesDiffer) -> tuple[Text, list[Note]]:
    first, second = fact.sizes
    message = template.format(
        operator=subject(fact.op),
        left=shape_text(fact.left),
        right=shape_text(fact.right),
        first=first,
        second=second,
    )
    notes = [*history(fact.left, first), *history(fact.right, second)]
    return message, notes
