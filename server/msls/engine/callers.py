"""The scripts that make a Cell, and the files that lend names to a call of it."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msls.engine.target import Target
from msls.project.workspace import Project
from msls.syntax import tree
from msls.syntax.bindings import targets_of
from msls.syntax.parser import parse_expression
from msls.text.language import Text, UserError

_MAX_CALLERS = 8
BORROWED = Text("`{name}` is that of {file}.", "`{name}` 取自 {file}。")
_UNKNOWN_NAME = Text(
    "`{name}` is not defined in `{file}`, or at the top of any other file of the project",
    "`{name}` 在 `{file}` 中没有定义，项目中其他文件的顶层也没有定义",
)
_AMBIGUOUS = Text(
    "`{name}` is defined in several files ({files}); import the one you mean in `{file}`",
    "`{name}` 在多个文件中都有定义（{files}）；请在 `{file}` 中导入所需的那个",
)


def callers_of(project: Project, path: Path) -> list[Path]:
    """The outermost first, and of those a training script: it makes the network in full."""
    entries = project.index.entry_points_reaching(path)
    ranked = sorted(entries, key=lambda p: (len(p.parts), "train" not in p.stem, len(p.stem)))
    return ranked[:_MAX_CALLERS]


def free_names(call: str) -> list[str]:
    expression = parse_expression(call)
    nodes = list(tree.walk(expression)) if expression else []
    own = {each.id for node in nodes for each in targets_of(node) if isinstance(each, tree.Name)}
    own |= {node.name for node in nodes if isinstance(node, tree.Parameter)}
    names = (node.id for node in nodes if isinstance(node, tree.Name))
    return list(dict.fromkeys(name for name in names if name not in own))


def lenders(project: Project, target: Target) -> dict[str, Path]:
    """Where to find each name of the call that its own file lacks. Raises UserError."""
    given = {*vars(builtins), "mindspore", target.name}
    wanted = [name for name in free_names(target.call or "None") if name not in given]
    own = set(_top_level_names(project, target.path, imports=True)) if wanted else set()
    found = {name: _lender(project, target.path, name) for name in wanted if name not in own}
    for name, path in found.items():
        if path is None and "*" not in own:
            raise UserError(_UNKNOWN_NAME.format(name=name, file=target.path.name))
    return {name: path for name, path in found.items() if path}


def _lender(project: Project, path: Path, name: str) -> Path | None:
    def binding(paths: Iterable[Path], imports: bool) -> list[Path]:
        sources = filter(None, (project.files.source(p) for p in paths if p.suffix == ".py"))
        mentioning = (s.path for s in sources if re.search(rf"\b{name}\b", s.text))
        return [each for each in mentioning if name in _top_level_names(project, each, imports)]

    if callers := binding(callers_of(project, path), imports=True):
        return callers[0]
    others = binding(sorted(project.index.outlines), imports=False)
    if len(others) > 1:
        files = ", ".join(each.relative_to(project.root).as_posix() for each in others[:4])
        raise UserError(_AMBIGUOUS.format(name=name, files=files, file=path.name))
    return others[0] if others else None


def _top_level_names(project: Project, path: Path, imports: bool) -> Iterator[str]:
    for name, bindings in project.files.read(path).index.top.bindings.items():
        if imports or not all(isinstance(each.target, tree.Alias) for each in bindings):
            yield name
