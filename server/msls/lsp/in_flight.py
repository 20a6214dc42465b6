"""A command that is sent again while it runs, as by a double click, is carried out once."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Hashable


class InFlight:
    def __init__(self) -> None:
        self._running: dict[Hashable, asyncio.Future[object]] = {}

    async def once(self, key: Hashable, work: Callable[[], Awaitable[object]]) -> object:
        """All who ask get the one result. Only the first can cancel the work."""
        running = self._running.get(key)
        if running is not None and not running.done():
            return await asyncio.shield(running)
        running = self._running[key] = asyncio.ensure_future(work())
        try:
            return await running
        finally:
            if self._running.get(key) is running:
                del self._running[key]
