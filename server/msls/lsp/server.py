"""The language server, and all that a module of `features/` may use."""

from __future__ import annotations

import asyncio
import importlib
import inspect
import logging
import os
import pkgutil
import sys
import traceback
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from msls.engine.garbage import collect_garbage_rarely
from msls.ide.configuration import Configuration, check_usable
from msls.ide.release_doubt import Doubt
from msls.ide.session import Session
from msls.lsp import features
from msls.lsp.client import Client
from msls.lsp.diagnostics import Diagnostics
from msls.lsp.documents import Documents, path_of, stand_in_path
from msls.lsp.in_flight import InFlight
from msls.lsp.providers import Providers
from msls.lsp.transport import Transport
from msls.lsp.worker import Priority, Worker
from msls.project.settings import Settings
from msls.text.language import Text, UserError

Result = TypeVar("Result")
Command = Callable[[Mapping[str, Any]], Awaitable[object]]

# How long the event loop may have to wait for the analysis thread, each time that it wakes.
_SWITCH_SECONDS = 0.001


class Server:
    """Everything here is used on the event loop. Only what `analyse` is given runs elsewhere."""

    def __init__(self, command_line: Mapping[str, Any], worker: Worker) -> None:
        self.transport = Transport()
        self.client = Client(self.transport)
        self.documents = Documents()
        self.diagnostics = Diagnostics(self)
        self.providers = Providers(self)
        # False means that nothing may be executed.
        self.trusted = False
        self.folders: dict[Path, str] = {}
        self.configured = asyncio.Event()
        self._loop = asyncio.get_event_loop()
        self._worker = worker
        self._session = Session(command_line, self._worker.checkpoint, self._complain, self._speak)
        self.watched_files = self._session.files
        # False once tasks are cancelled because the server ends.
        self.is_running = True
        self._handlers: dict[str, list[Callable[[Any], Any]]] = {}
        self._commands: dict[str, Command] = {}
        self._in_flight = InFlight()
        self._tasks: set[asyncio.Future[Any]] = set()
        self.on(types.INITIALIZE, self.client.introduce)
        self.on(types.INITIALIZED, lambda _: self.tell(Session.warm_up))
        self.on(types.WORKSPACE_EXECUTE_COMMAND, self._execute)
        for module in pkgutil.iter_modules(features.__path__):
            if not module.name.startswith("_"):
                importlib.import_module(f"{features.__name__}.{module.name}").register(self)
        self.providers.serve()

    def on(self, method: str, handler: Callable[[Any], Any], options: object = None) -> None:
        """Handle a message. A notification may have several handlers, if none is async."""
        handlers = self._handlers.setdefault(method, [])
        handlers.append(handler)

        # pygls passes its server to a first parameter whose type admits it, and `None` does not.
        async def awaited(params: None) -> object:
            return await handler(params)

        def in_turn(params: None = None) -> object:
            return [each(params) for each in handlers][-1]

        is_async = inspect.iscoroutinefunction(handler)
        if len(handlers) == 1 or is_async:
            self.transport.feature(method, options)(awaited if is_async else in_turn)

    def command(self, name: str, handler: Command) -> None:
        """The handler gets the command's one object. A UserError that it raises is shown."""
        self._commands[name] = handler
        # This only announces it.
        self.transport.command(name)(lambda: None)

    async def _execute(self, params: types.ExecuteCommandParams) -> object:
        argument = params.arguments[0] if params.arguments else {}
        if params.command not in self._commands:
            raise JsonRpcInvalidParams(f"Unknown command {params.command}")
        if not isinstance(argument, dict):
            raise JsonRpcInvalidParams(f"{params.command} takes one object")
        document = self.documents.get(str(argument.get("uri")))
        key = (params.command, repr(argument), document and document.source.digest)
        return await self._in_flight.once(key, lambda: self._carry_out(params.command, argument))

    async def _carry_out(self, command: str, argument: Mapping[str, Any]) -> object:
        try:
            return await self._commands[command](argument)
        except UserError as error:
            self.client.show(error.text, types.MessageType.Error)
            return None

    def path_for_settings(self, uri: str) -> Path:
        """What is neither open nor a file counts as being in the first folder."""
        document = self.documents.get(uri)
        path = document.path if document else path_of(uri)
        return path or stand_in_path(uri, next(iter(self.folders), None))

    async def analyse(
        self, work: Callable[[Session], Result], priority: Priority = Priority.URGENT
    ) -> Result:
        """Run `work` on the analysis thread, which alone may touch the engine."""
        await self.configured.wait()
        return await self._worker.run(lambda: work(self._session), priority)

    def configure(self, configuration: Configuration) -> None:
        self.diagnostics.quiet.configure(configuration.general)
        self.change(lambda session: session.configure(configuration))
        self.configured.set()
        self.providers.refresh()

    def change(self, work: Callable[[Session], object], is_edit: bool = False) -> None:
        """Tell the analyser of a change, and check the open documents again."""
        self.providers.drop_stale()
        self.tell(work)
        self.diagnostics.schedule(is_edit)
        for notice in self.providers.on_change:
            notice()

    def tell(self, work: Callable[[Session], object]) -> None:
        """Like `analyse`, but in order with the client's messages, and with no answer."""
        self._watch(self._worker.run(lambda: work(self._session)))

    def spawn(self, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        """A task that nobody needs to wait for."""
        task = asyncio.ensure_future(work)
        self._watch(task)
        return task

    def _watch(self, task: asyncio.Future[Any]) -> None:
        def finish(_: object) -> None:
            self._tasks.discard(task)
            try:
                if not task.cancelled():
                    task.result()
            except Exception:
                self.log_crash()

        self._tasks.add(task)
        task.add_done_callback(finish)

    def log_crash(self) -> None:
        """Log the exception that is being handled."""
        self.client.log(traceback.format_exc(), types.MessageType.Error)

    def _complain(self, problem: Text) -> None:
        kind = types.MessageType.Warning if isinstance(problem, Doubt) else types.MessageType.Error
        self._loop.call_soon_threadsafe(self.client.show, problem, kind)

    def _speak(self, language: str | None) -> None:
        self.client.language = language or self.client.locale_language


def serve(overrides: Mapping[str, Any]) -> int:
    """`overrides` are the settings of the command line. Raises UserError for a broken one."""
    check_usable(Settings(**overrides))
    collect_garbage_rarely()
    sys.setswitchinterval(_SWITCH_SECONDS)
    logging.getLogger("pygls").setLevel(logging.ERROR)
    # Private copies: a stray print, or a program that we start, must not touch the protocol.
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    async def run() -> int:
        server = Server(overrides, worker)
        try:
            return await server.transport.listen(reader, writer)
        finally:
            server.is_running = False

    worker = Worker()
    status = asyncio.run(run())
    if worker.is_busy:
        # Finalising Python would end that thread inside the parser's Rust code, which aborts.
        os._exit(status)
    return status
