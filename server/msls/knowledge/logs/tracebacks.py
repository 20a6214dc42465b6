"""The failures in a log, from the tracebacks of Python, IPython and the graph compiler."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

_HEADER = "Traceback (most recent call last)"
_GRAPH_FRAME = re.compile(
    r"In file ((?:(?!In file )[^\r\n]){1,500}?):(\d{1,7})"
    r"(?:~(\d{1,7}))?(?:, (\d{1,5})~(\d{1,5}))?(?!\d)"
)
_FRAME = re.compile(
    r'(?m)File "(?P<path>[^"\n]{1,500})", line (?P<line>\d{1,7})(?:,? in (?P<function>\S+))?'
    # IPython 8 and later, and then IPython 7, which gives the line only at its arrow.
    r"|^ *(?:Cell|Input) (?P<cell>In ?\[\d{1,7}\])(?:(?:, line |:)(?P<cell_line>\d{1,7}))?"
    r"|^ *File (?P<bare>[^\"\n]{1,500}?):(?P<bare_line>\d{1,7})(?:, in (?P<method>[^\s(]+)|$)"
    r"|^(?P<old>\S[^\n]{0,500}?(?:\.py|>)) in (?P<old_function>[\w.]+|<[^>\n]+>)(?=\(|$)"
)
_ARROW = re.compile(r"(?m)^ *-*> *(\d{1,7}) (.*)")
_IPYTHON_INPUT = re.compile(r"<ipython-input-(\d+)-\w+>|In ?\[(\d+)\]")
_TYPE = r"(?:\w{1,40}\.){0,6}(\w{0,40}(?:Error|Exception|Interrupt|Exit|StopIteration))"
_RAISED = re.compile(rf"(?m)^{_TYPE}(?::[ \t]*|$)")
# A forum may have indented the log, or joined its lines.
_RAISED_ANYWHERE = re.compile(rf"(?<![\w.]){_TYPE}:(?:[ \t]+|$)", re.MULTILINE)
_SECTION = re.compile(r"(?<!-)-{20,}\s+- ([^\n:]{3,80}):[^\n]{0,80}?\s{1,9}-{20,}")
# A line of MindSpore's own log, or the rule with which IPython begins the next traceback.
_AFTER_MESSAGE = re.compile(
    r"(?m)^\[(?:DEBUG|INFO|WARNING|ERROR|CRITICAL|EXCEPTION)\] \w+\(\d|^-{70,}$"
)
_FATAL = re.compile(r"(?m)^.{0,80}?\[(?:ERROR|CRITICAL|EXCEPTION)\] (?:\w+\(\d[^\]\n]*\] )?(.*)")
_CHAINED = re.compile(r"During handling of the above exception|The above exception was the direct")
_CANDIDATES = re.compile(r"Corresponding (forward node|code) candidate")
_LIBRARY = re.compile(
    r"[/\\](?:site-packages|dist-packages|lib[/\\]python3[.\d]*)[/\\]|^<(?!stdin|python-in)"
    r"|(?:^|[/\\])mindspore[/\\](?:nn|ops|common|train|graph|_extends|dataset|mint)[/\\]"
)
_MINDSPORE = re.compile(r"(?:^|[/\\])mindspore[/\\]")
_NOT_THE_MESSAGE = ("C++ Call Stack", "The Traceback of Net", "Framework Unexpected", "The Funct")
# These say only that a kernel failed. It has logged the reason just before.
_KERNEL_FAILED = re.compile(
    r"(?i)resize failed|Init Failed|launch kernel failed|kernel.{0,40} failed"
)
_TENSOR_MODULE = re.compile(r"common[/\\](?:_stub_)?tensor\.py$")
_READERS = frozenset(
    "__str__ __repr__ __format__ __bool__ __float__ __int__ __len__ __iter__ __array__ asnumpy "
    "numpy item tolist shape dtype ndim size".split()
)
_WRAPPERS = re.compile(r"_|<|check|new_method|wrapper|deco$|construct$|type_check|infer")
_MAX_BEFORE = 8000
_MAX_MESSAGE = 6000
_MAX_TRACEBACK = 100_000
_MAX_FAILURES = 40


class LogFrame(NamedTuple):
    """Lines count from 1. Columns count from 0, and are None where the log gives none.

    `quoted` is the line as the log shows it. A cell of a notebook has a `path` like `In[3]`.
    """

    path: str
    line: int
    column: int | None
    end_line: int
    end_column: int | None
    quoted: str = ""
    function: str = ""

    @property
    def is_own(self) -> bool:
        return not _LIBRARY.search(self.path)


class Failure(NamedTuple):
    """One exception. Frames are outermost first, and those of the compiler are `compiled`.

    `message` has its white space collapsed. `text` is all that the log shows of the exception.
    """

    kind: str
    message: str
    frames: tuple[LogFrame, ...] = ()
    compiled: tuple[LogFrame, ...] = ()
    text: str = ""
    in_pipeline: bool = False
    # The exception that was being handled when this one was raised.
    handling: Failure | None = None

    @property
    def said(self) -> str:
        return f"{self.kind}: {self.message}" if self.kind else self.message

    @property
    def inside(self) -> list[LogFrame]:
        """The frames below the user's last, innermost first."""
        return list(takewhile(lambda frame: not frame.is_own, reversed(self.frames)))

    @property
    def is_raised_by_mindspore(self) -> bool:
        """By its Python code, or by what that calls. What its C++ raises has no frame."""
        return any(_MINDSPORE.search(frame.path) for frame in self.inside)

    @property
    def is_mindspores(self) -> bool:
        return self.is_raised_by_mindspore or "C++ Call Stack" in self.text

    @property
    def is_raised_on_purpose(self) -> bool:
        return any(each.quoted.startswith(("raise ", "assert ")) for each in self.frames[-1:])

    @property
    def may_be_deferred(self) -> bool:
        """PyNative runs ahead of its kernels, so what C++ raises may be from an earlier call."""
        return "C++ Call Stack" in self.text and not self.compiled and not self.in_pipeline

    @property
    def is_raised_on_reading(self) -> bool:
        """By a Tensor that was asked for its shape or its content, so it had been made before."""
        return self.may_be_deferred and any(map(_reads_a_result, self.frames[-3:]))

    @property
    def is_deferred(self) -> bool:
        """Whether the user's line does no more than read a result."""
        return self.may_be_deferred and any(map(_reads_a_result, self.inside[-1:]))

    @property
    def entered(self) -> str:
        """The function of MindSpore that the user's code called, if the traceback names it."""
        pairs = [] if self.is_deferred else list(zip(self.frames, self.frames[1:]))
        for frame, after in reversed(pairs):
            if frame.is_own and not after.is_own:
                return "" if _WRAPPERS.match(after.function) else after.function
        return ""

    @property
    def trail(self) -> list[LogFrame]:
        """The user's frames, nearest to the fault first."""
        frames = (*reversed(self.compiled), *reversed(self.frames))
        return _distinct([frame for frame in frames if frame.is_own])

    @property
    def nearest(self) -> list[LogFrame]:
        """The user's line; several, where the compiler fused them into one operator."""
        heading = _CANDIDATES.search(self.text)
        named = graph_frames(self.text[heading.end() :]) if heading else []
        if heading and (own := _distinct([frame for frame in named if frame.is_own])):
            return own[: 1 if heading[1] == "forward node" else 5]
        return self.trail[:1]


def _reads_a_result(frame: LogFrame) -> bool:
    is_reader = frame.function in _READERS and _TENSOR_MODULE.search(frame.path)
    return bool(is_reader) or (frame.function == "sync" and not frame.is_own)


def _distinct(frames: list[LogFrame]) -> list[LogFrame]:
    return list({frame[:2]: frame for frame in frames}.values())


def _named(path: str) -> str:
    cell = _IPYTHON_INPUT.fullmatch(path)
    return f"In[{cell[1] or cell[2]}]" if cell else path


def graph_frames(log: str) -> list[LogFrame]:
    """The places that the graph compiler names, outermost first."""
    frames = []
    for match in _GRAPH_FRAME.finditer(log):
        path, line, end_line, column, end_column = match.groups()
        start, end = (int(column), int(end_column)) if column else (None, None)
        after = log[match.end() : match.end() + 600]
        # Without columns, several lines may be shown. MindSpore 1 puts the line between slashes.
        shown = re.match(r"\n( .*)\n *\^" if column else r"/(.*)/\n|\n( .*)\n(?! )", after)
        quoted = shown[shown.lastindex or 1].strip() if shown else ""
        frames.append(LogFrame(_named(path), int(line), start, int(end_line or line), end, quoted))
    return frames


def python_frames(log: str) -> list[LogFrame]:
    """The places in the tracebacks of Python and IPython, outermost first."""
    frames = []
    matches = list(_FRAME.finditer(log))
    for match, end in zip(matches, [*(each.start() for each in matches[1:]), len(log)]):
        below = log[match.end() : end]
        line = match["line"] or match["cell_line"] or match["bare_line"]
        if match["path"]:
            shown = re.match(r"[^\n]*\n {2,}(\S.*)", below)
            quoted = shown[1] if shown else ""
        else:
            arrow = _ARROW.search(below)
            line, quoted = arrow.groups() if arrow else (line, "")
        if line:
            path = _named(match["path"] or match["cell"] or match["bare"] or match["old"])
            function = match["function"] or match["method"] or match["old_function"] or ""
            place = (path, int(line), None, int(line), None)
            frames.append(LogFrame(*place, quoted.strip(), function.rpartition(".")[2]))
    return frames


def failures_in(log: str) -> list[Failure]:
    """In their order, each once. A log with no exception gives one that has no `kind`."""
    found: list[Failure] = []
    ignored: list[Failure] = []
    for before, text in _tracebacks(_without_prefixes(log)):
        if (failure := _failure(text)) is None:
            continue
        failure = _with_what_was_logged(failure, before)
        before = before[-200:]
        if found and _CHAINED.search(before):
            failure = failure._replace(handling=found.pop())
        is_ignored = "Exception ignored in" in before and "atexit" not in before
        (ignored if is_ignored else found).append(failure)
    # Each process of a job prints the same, with its own addresses and ranks.
    distinct = {(f.kind, re.sub(r"\d+", "", f.message[:80]), *f.trail[:1]): f for f in found}
    return list(distinct.values()) or ignored[:1] or [_without_exception(log)]


def _with_what_was_logged(failure: Failure, before: str) -> Failure:
    before = before.rpartition(_HEADER)[2]
    if _KERNEL_FAILED.search(failure.message[:200]) and (reasons := _FATAL.findall(before)):
        return failure._replace(message=reasons[-1].strip())
    # Where an operator's own Python raises, the compiler logs its frames instead of adding them.
    if not failure.compiled and any(frame.function == "compile" for frame in failure.inside):
        return failure._replace(compiled=tuple(graph_frames(before.rpartition("# 0 ")[2])))
    return failure


def _without_prefixes(log: str) -> str:
    """Launchers and platforms put a rank or a time before each line."""
    start = re.search(rf"(?m)^(.{{0,100}}?){re.escape(_HEADER)}:? *\n(.{{0,100}}?)  File \"", log)
    if not start or not start[2]:
        return log
    own, below = (re.sub(r"\d+", r"\\d+", re.escape(each)) for each in start.groups())
    return re.sub(f"(?m)^{own}", "", log) if own == below else log


def _tracebacks(log: str) -> Iterator[tuple[str, str]]:
    """Each with what stands just before it. One that a pipeline's error quotes stays in that."""
    starts = [0]
    for header in re.finditer(re.escape(_HEADER), log):
        before = log[max(starts[-1], header.start() - 300) : header.start()]
        if not re.search(r"Python Call Stack|Error: $|Error description", before):
            starts.append(header.start())
    spans = list(zip(starts, [*starts[1:], len(log)]))
    spans[_MAX_FAILURES:-_MAX_FAILURES] = []
    for start, end in spans:
        if log.startswith(_HEADER, start):
            yield (
                log[max(0, start - _MAX_BEFORE) : start],
                log[start : min(end, start + _MAX_TRACEBACK)],
            )
        elif len(starts) == 1:
            # The top of a traceback is often left out of what is pasted.
            raised = _RAISED.search(log) or _RAISED_ANYWHERE.search(log)
            start = max(0, raised.start() - _MAX_TRACEBACK // 2) if raised else 0
            yield "", log[start : start + _MAX_TRACEBACK]


def _failure(text: str) -> Failure | None:
    first = _FRAME.search(text) if text.startswith(_HEADER) else None
    start = first.start() if first else 0
    raised = _RAISED.search(text, start) or _RAISED_ANYWHERE.search(text, start)
    if raised is None:
        return None
    frames, rest = python_frames(text[: raised.start()]), text[raised.end() :]
    head, *parts = _SECTION.split(rest)
    sections = dict(zip(parts[::2], parts[1::2]))
    kind, in_pipeline = raised[1], any("Dataset Pipeline" in title for title in sections)
    in_pipeline |= "Exception thrown from" in head[:200]
    told = [body for title, body in sections.items() if not title.startswith(_NOT_THE_MESSAGE)]
    message = " ".join(_AFTER_MESSAGE.split(each)[0] for each in [head] * (not told) + told)
    if told and not in_pipeline:
        message = f"{head} {message}"
    if in_pipeline and (inner := _in_worker(sections.get("Python Call Stack", head))):
        kind, message, frames = inner.kind, inner.message, [*frames, *inner.frames]
    # The compiler's own pointer, in the message, is the most exact.
    compiled = [*graph_frames(rest[len(head) :]), *(graph_frames(head) if "-HERE" in head else ())]
    message = re.sub(
        r"\[ERROR\] (?:Execute user Python code failed, check .{19} above\.)?", "", message
    )
    message = " ".join(message[:_MAX_MESSAGE].split())
    compiled = compiled or graph_frames(text)
    return Failure(kind, message, tuple(frames), tuple(compiled), text, in_pipeline)


def _in_worker(stack: str) -> Failure | None:
    """The exception of a function that the pipeline called."""
    start = stack.rfind(_HEADER)
    return _failure(stack[max(start, 0) :])


def _without_exception(log: str) -> Failure:
    text = log if len(log) <= _MAX_TRACEBACK else log[:20_000] + log[20_000 - _MAX_TRACEBACK :]
    fatal = [line[:1000] for line in dict.fromkeys(_FATAL.findall(log))][:20]
    message = " ".join(" ".join([*fatal, text]).split())
    return Failure("", message, tuple(python_frames(text)), tuple(graph_frames(text)), text)
