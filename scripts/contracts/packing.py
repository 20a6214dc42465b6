"""Turns the journals of all releases into the shipped tables."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clauses import Drawing
from evidence import Notes, argument_of
from results import Results
from supervisor import read_journal

from msls.knowledge.contracts import sequences
from msls.knowledge.contracts.clauses import CALLED, Clause
from msls.knowledge.contracts.tables import (
    ANY_FORM,
    FOLDER,
    Contract,
    contracts_in,
    measured_in,
    path_of,
)
from msls.knowledge.release import MEASURED, label_of, version_of

_COUNTS = re.compile(
    r"(?i)inputs? (number|num|size)|number of inputs|missing (\d|a) required|input args failed"
)
_NEEDED = re.compile(r"None|(?i:neither|must be (provided|specified|given))")
_NO_OVERLOAD = "The valid calling should be"


def key_of(contract: Contract, clause: Clause, trait: str) -> str:
    """How the journal of compiled code names what it confirmed."""
    return json.dumps([contract.forms, clause.sort, clause.slot, clause.others, trait])


def _contradicts(clause: Clause, seed: Notes) -> bool:
    arguments = {slot: argument_of(about) for slot, about in seed.items()}
    own = arguments.get(clause.slot)
    return bool(own and own.kind in clause.kinds and clause.broken_by(own, arguments.get))


def _as_measured(name: str, studies: list[Notes]) -> Iterator[tuple[str, Contract]]:
    done = set()
    for notes in studies:
        drawn = list(Drawing(notes).clauses())
        for parts in range(1, len(notes["forms"]) + 1):
            forms = notes["forms"][:parts]
            if tuple(forms) in done:
                continue
            done.add(tuple(forms))
            alike = [each for each in studies if each["forms"][:parts] == forms]
            seeds = [seed for each in alike for seed in each["seeds"]]
            clauses = [
                clause
                for clause, is_late in drawn
                if is_late == (parts > 1) and (is_late or not clause.slot.startswith(CALLED))
                if not any(_contradicts(clause, seed) for seed in seeds)
            ]
            is_last = parts == len(notes["forms"])
            result = Results(notes).facts() if is_last else []
            key = f"{name}.__call__" if parts > 1 else name
            yield key, Contract(forms, notes["names"][:parts], clauses, result)


def _one_argument_short(
    name: str, studies: list[Notes], drawn: list[tuple[str, Contract]]
) -> Iterator[tuple[str, Contract]]:
    """The forms that fail for want of their last argument, where no signature says so."""
    known = [each["forms"] for each in studies]
    for notes in studies:
        short = notes.get("short")
        if (
            not short
            or not short["kinds"]
            or (forms := [*notes["forms"][:-1], short["form"]]) in known
        ):
            continue
        message, is_plain = short["failure"][1], not notes["forms"][-1]
        is_counted = bool(_COUNTS.search(message))
        was_none = notes["defaults"].get(short["slot"], {}).get("kind") == "None"
        if not (
            (was_none and _NEEDED.search(message)) or "missing a required" in message
            if is_plain
            else is_counted or _NO_OVERLOAD in message
        ):
            continue
        known.append(forms)
        (slot, kind), *others = (
            (s, k.replace("Parameter", "Tensor")) for s, k in short["kinds"].items()
        )
        kinds = () if is_counted else tuple(f"{s}={k}" for s, k in others)
        clause = Clause("missing", slot, frozenset([kind]), (short["slot"],), kinds)
        key = f"{name}.__call__" if len(forms) > 1 else name
        whole = [each for _, each in drawn if is_plain and each.forms == notes["forms"]]
        if kind != "other" and "=other" not in "".join(kinds):
            yield (
                key,
                Contract(forms, notes["names"], [clause, *(whole[0].clauses if whole else ())]),
            )


def _in_any_form(contracts: list[Contract], studies: list[Notes]) -> Iterator[Contract]:
    """The types that a keyword refuses in every form that was measured with it."""
    if not contracts or not all(len(each.forms) == 1 and each.forms[0] for each in contracts):
        return
    clauses = []
    for keyword in sorted({word for each in contracts for word in each.forms[0].split()[1:]}):
        own = [
            [
                c
                for c in each.clauses
                if c[:2] == ("kind", keyword) and not (c.given or c.only_on_cpu)
            ]
            for each in contracts
            if keyword in each.forms[0].split()
        ]
        is_documented = any(s["slots"].get(keyword, {}).get("documented") for s in studies)
        if all(own) and (is_documented or own[0][0].accepted == ("bool",)):
            # None stands for "not given", which a form that was not measured may allow.
            traits = frozenset.intersection(*(first.traits for first, *_ in own)) - {"None"}
            clauses += [own[0][0]._replace(traits=traits)] if traits else []
    yield from [Contract([ANY_FORM], [[]], clauses)] if clauses else []


def contracts_of(name: str, studies: Any) -> list[tuple[str, Contract]]:
    """Those of the API, and of calling what it builds. A study that broke down is no list."""
    studies = studies if isinstance(studies, list) else []
    drawn = list(_as_measured(name, studies))
    return [
        *_one_argument_short(name, studies, drawn),
        *drawn,
        *((name, contract) for contract in _in_any_form([each for _, each in drawn], studies)),
    ]


def _fields(clause: Clause) -> list[Any]:
    flags = {"cpu": int(clause.only_on_cpu), "compiled": int(clause.in_compiled)}
    extras = {"others": clause.others, "given": clause.given, "also": " ".join(clause.tolerated)}
    more = {key: value for key, value in {**extras, **flags}.items() if value}
    traits, accepted = " ".join(sorted(clause.traits)), " ".join(clause.accepted)
    return [clause.sort, clause.slot, traits, accepted, *([more] if more else [])]


def _by_mode(contract: Contract, confirmed: list[str]) -> Iterator[Clause]:
    for clause in contract.clauses:
        both = {t for t in clause.traits if key_of(contract, clause, t) in confirmed}
        if both:
            yield clause._replace(traits=frozenset(both), in_compiled=True)
        if clause.traits - both:
            yield clause._replace(traits=clause.traits - both)


def _by_releases(releases_of: dict[str, list[str]]) -> dict[str, list[Any]]:
    """What several releases share is written once."""
    grouped: dict[str, list[Any]] = {}
    for text, releases in releases_of.items():
        grouped.setdefault(" ".join(dict.fromkeys(releases)), []).append(json.loads(text))
    return grouped


def _breadth(form: dict[str, Any]) -> tuple[bool, bool]:
    """The checker takes the first form that fits."""
    return ANY_FORM in form["forms"], not form["forms"][-1]


def _lines_of(table: Path) -> dict[str, Any]:
    lines = (line.split("\t") for line in table.read_text("utf-8").splitlines())
    return {name: json.loads(text) for name, text in lines}


def _sequence_table(journals: Path) -> str:
    """A behaviour's timeline has steps only at the releases whose API is tabled."""
    rows = _lines_of(sequences.TABLE)
    for release in map(label_of, sorted(MEASURED)):
        for key, refusals in read_journal(journals / f"{release}-sequences.jsonl").items():
            name, place = key.split()
            if isinstance(refusals, dict) and "error" not in refusals:
                rows.setdefault(name, {}).setdefault(place, {})[release] = refusals
    lines = (f"{name}\t{json.dumps(rows[name], separators=(',', ':'))}\n" for name in sorted(rows))
    return "".join(lines)


def _contracts(journals: Path, release: str, names: list[str]) -> Iterator[tuple[str, Contract]]:
    """An API that the release's journal lacks stays as it is shipped."""
    journal = read_journal(journals / f"{release}.jsonl")
    compiled: dict[str, Any] = read_journal(journals / f"{release}-compiled.jsonl")
    for name, studies in journal.items():
        for key, contract in contracts_of(name, studies):
            clauses = list(_by_mode(contract, compiled.get(name, [])))
            yield key, Contract(contract.forms, contract.names, clauses, contract.result)
    for key in names:
        if key.removesuffix(".__call__") not in journal:
            yield from ((key, each) for each in contracts_in(version_of(release), key))


def pack(journals: Path) -> None:
    names = [n for table in FOLDER.iterdir() if table != sequences.TABLE for n in _lines_of(table)]
    measured = {version_of(path.stem) for path in journals.glob("*.jsonl") if "-" not in path.stem}
    entries: dict[str, dict[str, dict[str, Any]]] = {}
    for release in map(label_of, sorted(measured.union(*map(measured_in, names)))):
        for key, contract in _contracts(journals, release, names):
            heading = {"forms": contract.forms, "names": contract.names}
            forms = entries.setdefault(key, {})
            form = forms.setdefault(repr(heading), {**heading, "clauses": {}, "result": {}})
            form["releases"] = f"{form.get('releases', '')} {release}".strip()
            for clause in contract.clauses:
                form["clauses"].setdefault(json.dumps(_fields(clause)), []).append(release)
            for fact in contract.result:
                form["result"].setdefault(json.dumps(fact), []).append(release)
    files: dict[Path, str] = {}
    for key, forms in sorted(entries.items()):
        for form in forms.values():
            form.update({part: _by_releases(form[part]) for part in ("clauses", "result")})
        if not any(form["clauses"] or form["result"] for form in forms.values()):
            continue
        listed = sorted(forms.values(), key=_breadth)
        line = json.dumps(listed, separators=(",", ":"))
        files[path_of(key)] = f"{files.get(path_of(key), '')}{key}\t{line}\n"
    files[sequences.TABLE] = _sequence_table(journals)
    for path, text in files.items():
        path.write_text(text, "utf-8")
