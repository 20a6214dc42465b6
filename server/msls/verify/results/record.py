"""One job's result, as the runner sent it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any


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
        self.has_links: bool = result["has_links"]
        self._mirror: str = result["mirror"]
        events = result["events"]

        def of(kind: str) -> list[dict[str, Any]]:
            return [event for event in events if event["kind"] == kind]

        self.ends = {event["step"]: event for event in of("end")}
        self.overridden = {event["name"]: event["value"] for event in of("overridden")}
        context = [{"device": None, "mode": job["mode"]}, *of("context")][-1]
        self.device: str | None = context["device"]
        self.mode: str | None = context["mode"]
        # The step during which the process ended.
        begun = ["setup", *(event["step"] for event in of("begin"))]
        self.unfinished: str | None = None if of("done") else begun[-1]

    def data(self, step: str) -> dict[str, Any] | None:
        """None unless the step ran to its end."""
        found: dict[str, Any] | None = self.ends.get(step, {}).get("data")
        return found

    def original(self, path: str) -> Path | None:
        """The user's file behind a path in the mirror."""
        if not path.startswith(self._mirror):
            return None
        rest = path[len(self._mirror) :].replace("\\", "/")
        # The mirror holds a drive as a folder.
        return Path(re.sub(r"^/(\w)/", r"\1:/", rest) if ":" in self.job["path"][:2] else rest)

    def unmirrored(self, text: str) -> str:
        return text.replace(self._mirror, "")
