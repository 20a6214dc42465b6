"""Asks the user for what a run or a summary lacks, and asks again after a slip."""

from __future__ import annotations

import shlex
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from msls.engine.target import InputSpec, Target, parse_inputs, target_in
from msls.lsp.client import Client
from msls.text.language import Text, UserError

if TYPE_CHECKING:
    from msls.verify.outcome import Need

# Raises UserError if the `Wish` will not do.
Check = Callable[[], Awaitable[object]]

# A client that is a program may never tire of one answer.
_MAX_ATTEMPTS = 10

_INPUTS = Text(
    "The inputs of {name}: a shape for each, with spaces between. A name is a dynamic axis.",
    "{name} 的输入：每个输入一个形状，以空格分隔。名字表示动态轴。",
)
_BUILDING = Text(
    "How to build {name}: its arguments, in Python", "如何构建 {name}：用 Python 写出它的参数"
)
_OPTIONAL = Text("{question}. With none, they stay unknown.", "{question}。留空则视为未知。")
_ARGUMENTS = Text("The arguments of {name}, as in a shell", "{name} 的命令行参数，写法同 shell")
_OPEN_QUOTE = Text("a quote in the arguments is not closed", "参数中的引号没有闭合")
_NO_INPUTS = Text("enter a shape, such as 2,3,224,224", "请输入形状，如 2,3,224,224")
_NO_CALL = Text(
    "enter the arguments as in a call, such as `8, width=4`",
    "请按调用的写法输入参数，如 `8, width=4`",
)


@dataclass
class Wish:
    """What the user has said of one request. Each thing is `asked` for once."""

    target: Target | None = None
    inputs: Sequence[InputSpec] = ()
    has_consent: bool = False
    asked: set[Need] = field(default_factory=set)


class Questions:
    """Each question puts its answer in the `Wish`, and gives False if the user declines."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._answers: dict[tuple[Path, str], str] = {}

    async def ask_inputs(self, target: Target, wish: Wish, check: Check) -> bool:
        async def take(answer: str) -> None:
            if not answer:
                raise UserError(_NO_INPUTS)
            wish.inputs = parse_inputs(answer)
            wish.target = wish.target if wish.target and wish.target.call else target
            await check()

        question = _INPUTS.format(name=target.name)
        return await self._ask(target, question, "2,3,224,224 N,128:int32", take)

    async def ask_call(
        self, target: Target, wish: Wish, check: Check, is_optional: bool = False
    ) -> bool:
        async def take(answer: str) -> None:
            wish.target = _built_with(target, answer) if answer or not is_optional else target
            await check()

        question = _BUILDING.format(name=target.name)
        question = _OPTIONAL.format(question=question) if is_optional else question
        return await self._ask(target, question, f"{target.name}(8, 4)", take)

    async def ask_arguments(self, script: Target, wish: Wish) -> bool:
        async def take(answer: str) -> None:
            try:
                wish.target = script._replace(arguments=tuple(shlex.split(answer)))
            except ValueError:
                raise UserError(_OPEN_QUOTE) from None

        question = _ARGUMENTS.format(name=script.path.name)
        return await self._ask(script, question, "--epochs 300 --data ./data", take)

    async def _ask(
        self, target: Target, question: Text, example: str, take: Callable[[str], Awaitable[None]]
    ) -> bool:
        """The last good answer is the placeholder, and an empty one takes it again."""
        key = (target.path, question.en)
        last = self._answers.get(key, "")
        refused: tuple[str, Text] = ("", question)
        for attempt in range(_MAX_ATTEMPTS):
            typed = await self._client.ask_input(
                question, last or example, refused if attempt else None
            )
            if typed is None:
                return False
            answer = typed.strip() or last
            try:
                await take(answer)
            except UserError as error:
                refused = (answer, error.text)
            else:
                self._answers[key] = answer
                return True
        raise UserError(refused[1])


def _built_with(target: Target, answer: str) -> Target:
    is_call = answer.startswith(f"{target.name}(")
    try:
        if answer:
            return target_in(target.path, answer if is_call else f"{target.name}({answer})")
    except UserError:
        pass  # Its message is about a name.
    raise UserError(_NO_CALL)
