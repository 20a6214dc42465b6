"""One job's result, as the runner sent it."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msls.text.language import Text


class Record:
    def __init__(self, job: dict[str, Any], result: dict[str, Any], code: list[Path]) -> None:
        self.job = job
        # The file that was run, and all that it imports.
        self.code = code
        self.exit: int | None = result["exit"]
        self.signal: str | None = result["signal"]
        self.timed_out: bool = result["timed_out"]
        self.stack: str = result["stack"]
        self.log: str = result["log"]
        self.has_started: bool = result["has_started"]
        self.isolation: dict[str, Any] = result["isolation"]
        # Why an error is not the fault of the code, if what it ran in is to blame.
        self.excuse: Callable[[dict[str, Any]], Text | None] = lambda _: None
        self._mirror: str = result["mirror"]
        events = result["events"]

        def of(kind: str) -> list[dict[str, Any]]:
            return [event for event in events if event["kind"] == kind]

        self.ends = {event["step"]: event for event in of("end")}
        self.overridden = {event["name"]: event["value"] for event in of("overridden")}
        context = [{"device": None, "mode": job["mode"]}, *of("context")][-1]
        self.device: str | None = context["device"]
        self.mode: str | None = context["mode"]
        self.card: int | None = [job["device_id"], *(each["card"] for each in of("card"))][-1]
        # The step during which the process ended.
        begun = ["setup", *(event["step"] for event in of("begin"))]
        self.unfinished: str | None = None if of("done") else begun[-1]

    @property
    def errors(self) -> list[dict[str, Any]]:
        return [end["error"] for end in self.ends.values() if "error" in end]

    def data(self, step: str) -> dict[str, Any] | None:
        """None unless the step ran to its end."""
        found: dict[str, Any] | None = self.ends.get(step, {}).get("data")
        return found

    def original(self, path: str) -> Path | None:
        """The user's file behind a path in the mirror."""
        if not path.startswith(self._mirror):
            return None
        return Path(self.unmirrored(path).replace("\\", "/"))

    def unmirrored(self, text: str) -> str:
        mirror, own = re.escape(self._mirror), self.job["path"]
        if ":" in own[:2]:
            # The mirror holds a drive as a folder.
            text = re.sub(rf"{mirror}[/\\](\w)(?=[/\\])", r"\1:", text)
        return text.replace(self._mirror, "/" * own.startswith("//"))
