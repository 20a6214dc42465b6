"""Carries out the commands of the execution check. It is loaded on their first use."""

from __future__ import annotations

import asyncio
import atexit
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types

from msls.engine.checker import Checker
from msls.engine.stack import start_deep_thread
from msls.engine.summary import MisfitError
from msls.engine.target import InputSpec, Target, parse_input, target_in
from msls.engine.vetting import vetted
from msls.ide.observing import cell_classes
from msls.ide.run_report import advice_of, outcome_page, proof_page, proof_title
from msls.ide.session import Session
from msls.ide.summary_page import summary_page
from msls.ide.verification import RunResults, snapshot
from msls.lsp.documents import Document, path_of
from msls.lsp.features._questions import Questions, Wish
from msls.lsp.server import Server
from msls.rules.finding import Finding, Span
from msls.text.language import Text, UserError
from msls.verify import wording
from msls.verify.host.session import Sessions
from msls.verify.outcome import DEFAULT_STEPS, Need, Outcome
from msls.verify.proving import Proof, Prover
from msls.verify.verifier import Verifier

Result = TypeVar("Result")


_UNTRUSTED = Text(
    "trust this workspace first: verifying runs its code",
    "请先信任此工作区：验证会运行其中的代码",
)
_NO_DOCUMENT = Text(
    "`uri` must name a file or an open document", "`uri` 必须指向文件或已打开的文档"
)
_BAD_ARGUMENT = Text(
    "`name` must be a string, `line` a number, and `inputs` a list of strings",
    "`name` 必须是字符串，`line` 必须是数字，`inputs` 必须是字符串列表",
)
_NO_CELL = Text("there is no Cell class at this line", "此行不在任何 Cell 类中")
_CHANGED = Text(
    "the code changed meanwhile, so the fix was not applied", "代码在此期间已被修改，因此未应用修复"
)
_REFUSED = Text(
    "the fix is proven, but the editor did not apply it", "修复已得到证明，但编辑器未应用"
)
_RUN_ANYWAY = Text("Run unprotected", "在无保护下运行")
_BECAUSE = Text("{title}: {why}", "{title}：{why}")
_TITLE = Text("Verifying {name}", "正在验证 {name}")
_BAD_SCRIPT_ARGUMENT = Text(
    "`arguments` must be a list of strings, and `steps` a positive whole number",
    "`arguments` 必须是字符串列表，`steps` 必须是正整数",
)


class Verifying:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._sessions = Sessions()
        self._marks = RunResults()
        self._watcher: asyncio.Task[None] | None = None
        self._is_check_due = False
        self._questions = Questions(server.client)
        server.providers.revisers.append(self._revise)
        atexit.register(self._sessions.close)

    async def verify(
        self, argument: Mapping[str, Any], rehearses: bool = False
    ) -> dict[str, object] | None:
        path, document = self._subject(argument)
        target, inputs = await self._request(path, document, argument, rehearses)
        wish = Wish(target, inputs)
        if argument.get("ask"):
            await self._snapshot(path)
            if not await self._questions.ask_arguments(target, wish):
                return None

        def run(verifier: Verifier) -> Outcome:
            return verifier.run(wish.target or target, wish.inputs)

        outcome, checker = await self._asking(path, wish, run, lambda outcome: outcome)
        self._mark(outcome)
        client, language = self._server.client, self._language(document)
        page = outcome_page(outcome, checker.workspace.files, language)
        title = wording.headline(outcome).for_editor.render(language)
        client.report(title, page, advice_of(outcome, language))
        return _result(outcome)

    async def fix_and_verify(self, argument: Mapping[str, Any]) -> dict[str, object]:
        path, document = self._subject(argument)
        if document is None or document.source.digest != argument.get("digest"):
            raise UserError(_CHANGED)
        wanted = (
            Span(path, argument.get("start", 0), argument.get("end", 0)),
            argument.get("code"),
        )
        wish = Wish()

        def prove(verifier: Verifier) -> Proof:
            found = (f for f in verifier.checker.check([path])[path] if (f.span, f.code) == wanted)
            finding = next(iter(vetted(verifier.checker, found)), None)
            numbers = argument.get("fixes") or ()
            fixes = [fix for n, fix in enumerate(finding.fixes if finding else ()) if n in numbers]
            if finding is None or not fixes:
                raise UserError(_CHANGED)
            return Prover(verifier, wish.inputs, wish.target).prove(finding, fixes)

        proof, checker = await self._asking(path, wish, prove, lambda proof: proof.before)
        refusal = await self._apply(document, proof)
        if refusal:
            self._mark(proof.before)
        last = proof.proven.after if proof.proven and not refusal else None
        why = refusal or wording.headline(last or proof.before)
        language = self._language(document)
        title = _BECAUSE.format(title=proof_title(refusal), why=why).for_editor.render(language)
        page = proof_page(proof, refusal, checker.workspace.files, language)
        self._server.client.report(title, page, advice_of(last or proof.before, language))
        return {**_result(last or proof.before), "applied": not refusal}

    async def _apply(self, document: Document, proof: Proof) -> Text | None:
        """Why it was not applied, if so."""
        if proof.proven is None:
            return proof.objection or proof.attempts[-1].objection
        # The proof covers what the file imports too.
        holds = proof.before.holds(await self._digests(proof.before))
        current = self._server.documents.get(document.uri)
        if not holds or current is None or current.source.digest != document.source.digest:
            return _CHANGED
        edits = current.text_edits_to(proof.proven.source)
        return None if await self._server.client.apply_edit(edits) else _REFUSED

    def _subject(self, argument: Mapping[str, Any]) -> tuple[Path, Document | None]:
        uri = str(argument.get("uri"))
        document = self._server.documents.get(uri)
        path = document.path if document else path_of(uri)
        if path is None:
            raise UserError(_NO_DOCUMENT)
        return path, document

    def _language(self, document: Document | None) -> str:
        server = self._server
        return server.diagnostics.language_of(document) if document else server.client.language

    async def _request(
        self, path: Path, document: Document | None, argument: Mapping[str, Any], rehearses: bool
    ) -> tuple[Target, Sequence[InputSpec]]:
        name, line, inputs = (argument.get(key) for key in ("name", "line", "inputs"))
        inputs = inputs or []
        is_valid = isinstance(inputs, list) and all(isinstance(each, str) for each in inputs)
        if not (is_valid and isinstance(name or "", str) and isinstance(line or 0, int)):
            raise UserError(_BAD_ARGUMENT)
        if name is None and line is not None:
            name = await self._cell_at(path, document, argument["uri"], max(line, 0))
        words = argument.get("arguments") or []
        steps = argument.get("steps", DEFAULT_STEPS if rehearses else None)
        is_valid = isinstance(words, list) and all(isinstance(each, str) for each in words)
        if not (is_valid and (steps is None or (type(steps) is int and steps > 0))):
            raise UserError(_BAD_SCRIPT_ARGUMENT)
        target = target_in(path, name)._replace(arguments=tuple(words), steps=steps)
        return target, list(map(parse_input, inputs))

    async def _cell_at(self, path: Path, document: Document | None, uri: str, line: int) -> str:
        analyse = self._server.analyse
        source = document.source if document else await analyse(lambda s: s.files.read(path))
        start = source.lines.offset(line, 0)
        if document:
            start = document.offset(uri, types.Position(line, 0))
        end = source.lines.offset(source.lines.position(start)[0], len(source.text))
        for cell in await analyse(lambda session: cell_classes(session, source)):
            if cell.start <= end and start <= cell.end:
                return cell.name.id
        raise UserError(_NO_CELL)

    async def _asking(
        self,
        path: Path,
        wish: Wish,
        work: Callable[[Verifier], Result],
        outcome_of: Callable[[Result], Outcome],
    ) -> tuple[Result, Checker]:
        """Does the work again with each thing that it lacked and the user has given."""
        while True:
            checker = await self._snapshot(path, wish.has_consent)
            result = await self._in_thread(checker, path, work)
            if not await self._supply(outcome_of(result), wish):
                return result, checker

    async def _supply(self, outcome: Outcome, wish: Wish) -> bool:
        """Whether `wish` now has what the run needed."""
        need, target, questions = outcome.needs, outcome.target, self._questions
        if need is None or need in wish.asked:
            return False
        wish.asked.add(need)
        if need is Need.CONSENT:
            question = wording.consent_question(outcome)
            wish.has_consent = await self._server.client.confirm(question, _RUN_ANYWAY)
            return wish.has_consent
        if need is Need.SCRIPT_ARGUMENTS:
            return await questions.ask_arguments(target, wish)
        ask = questions.ask_inputs if need is Need.CELL_INPUTS else questions.ask_call
        return await ask(target, wish, lambda: self._server.analyse(partial(_check_fit, wish)))

    async def _snapshot(self, path: Path, has_consent: bool = False) -> Checker:
        await self._server.configured.wait()
        if not self._server.trusted:
            raise UserError(_UNTRUSTED)
        return await self._server.analyse(lambda session: snapshot(session, path, has_consent))

    async def _in_thread(
        self, checker: Checker, path: Path, work: Callable[[Verifier], Result]
    ) -> Result:
        """With a progress bar. Cancelling the task ends the run."""
        if not self._server.trusted:
            raise UserError(_UNTRUSTED)
        loop, cancel = asyncio.get_running_loop(), threading.Event()
        done: Future[Result] = Future()
        done.set_running_or_notify_cancel()
        async with self._server.client.progress(_TITLE.format(name=path.name)) as report:

            def progress(text: Text) -> None:
                with suppress(RuntimeError):  # The loop has closed.
                    loop.call_soon_threadsafe(lambda: cancel.is_set() or report(text))

            def run() -> None:
                try:
                    done.set_result(work(Verifier(checker, self._sessions, cancel, progress)))
                except Exception as error:
                    done.set_exception(error)

            start_deep_thread(run, "verify")
            try:
                return await asyncio.wrap_future(done)
            finally:
                cancel.set()

    async def _digests(self, *outcomes: Outcome) -> Callable[[Path], str | None]:
        paths = {path for outcome in outcomes for path in outcome.digests}
        found = await self._server.analyse(
            lambda s: {path: s.files.summary(path) for path in paths}
        )
        return {path: each.digest for path, each in found.items() if each}.get

    def _mark(self, outcome: Outcome) -> None:
        self._marks.keep(outcome)
        self._server.diagnostics.republish()
        self._check_marks()

    def _revise(self, document: Document, findings: list[Finding]) -> list[Finding]:
        self._check_marks()
        return self._marks.revised(document.source, findings)

    def _check_marks(self) -> None:
        """Any change makes the server revise findings, so this sees one in an imported file too."""
        self._is_check_due = True
        if self._marks.outcomes and (self._watcher is None or self._watcher.done()):
            self._watcher = self._server.spawn(self._drop_stale_marks())

    async def _drop_stale_marks(self) -> None:
        while self._is_check_due:
            self._is_check_due = False
            outcomes = self._marks.outcomes
            digest_of = await self._digests(*outcomes)
            stale = [outcome for outcome in outcomes if not outcome.holds(digest_of)]
            if stale:
                self._marks.drop(stale)
                self._server.diagnostics.republish()


def _check_fit(wish: Wish, session: Session) -> None:
    """A run would take a slip in an answer for a fault of the code."""
    try:
        if target := wish.target:
            summary_page(session, session.files.read(target.path), target, wish.inputs, "en")
    except MisfitError:
        raise
    except UserError:
        pass  # What msls cannot follow may well run.


def _result(outcome: Outcome) -> dict[str, object]:
    return {
        "status": outcome.status.value,
        "device": outcome.device,
        "mindspore": outcome.mindspore,
    }
