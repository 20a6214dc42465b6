"""Asks the user for what a run lacked: inputs, arguments or consent."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msls.engine.target import InputSpec, Target, parse_input, target_in
from msls.lsp.client import Client
from msls.text.language import Text, UserError
from msls.verify import wording
from msls.verify.outcome import CONSENT, SCRIPT_ARGUMENTS, Outcome

_INPUTS = Text(
    "The inputs of {name}, with spaces between. A name is a dynamic axis.",
    "{name} 的输入，以空格分隔。名字表示动态轴。",
)
_BUILDING = Text(
    "How to build {name}: its arguments, in Python", "如何构建 {name}：用 Python 写出它的参数"
)
_ARGUMENTS = Text("The arguments of {name}, as in a shell", "{name} 的命令行参数，写法同 shell")
_OPEN_QUOTE = Text("a quote in the arguments is not closed", "参数中的引号没有闭合")
_RUN_ANYWAY = Text("Run unprotected", "在无保护下运行")


@dataclass
class Wish:
    """What the user has said of one request. Each thing is `asked` for once."""

    target: Target | None = None
    inputs: Sequence[InputSpec] = ()
    has_consent: bool = False
    asked: set[str] = field(default_factory=set)


class Questions:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._answers: dict[tuple[Path, str | None, str], str] = {}

    async def supply(self, outcome: Outcome, wish: Wish) -> bool:
        """Whether `wish` now has what the run needed."""
        need, target = outcome.needs, outcome.target
        if need is None or need in wish.asked:
            return False
        wish.asked.add(need)
        if need == CONSENT:
            question = wording.consent_question(outcome)
            wish.has_consent = await self._client.confirm(question, _RUN_ANYWAY)
            return wish.has_consent
        if need == SCRIPT_ARGUMENTS:
            return await self.ask_arguments(target, wish)
        if need == "inputs":
            answer = await self._ask(target, _INPUTS, "2,3,224,224 N,128:int32")
            if answer:
                words = re.sub(r"\s*([,:])\s*", r"\1", answer).split()
                wish.target, wish.inputs = target, list(map(parse_input, words))
        elif answer := await self._ask(target, _BUILDING, f"{target.name}(8, 4)"):
            is_call = answer.startswith(f"{target.name}(")
            wish.target = target_in(target.path, answer if is_call else f"{target.name}({answer})")
        return bool(answer)

    async def ask_arguments(self, script: Target, wish: Wish) -> bool:
        answer = await self._ask(script, _ARGUMENTS, "--epochs 300 --data ./data")
        if answer is None:
            return False
        try:
            wish.target = script._replace(arguments=tuple(shlex.split(answer)))
        except ValueError:
            raise UserError(_OPEN_QUOTE) from None
        return True

    async def _ask(self, target: Target, prompt: Text, example: str) -> str | None:
        """The last answer is the placeholder, and an empty one takes it again."""
        key = (target.path, target.name, prompt.en)
        question = prompt.format(name=target.name or target.path.name)
        answer = await self._client.ask_input(question, self._answers.get(key, example))
        if answer is None:
            return None
        if answer.strip():
            self._answers[key] = answer.strip()
        return self._answers.get(key, "")
