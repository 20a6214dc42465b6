"""`msls --read-host`."""

from __future__ import annotations

import json
import threading

from msls.cli.terminal import as_text
from msls.project.settings import Settings
from msls.verify.host import reading


def read_host(settings: Settings, language: str) -> int:
    release = reading.read_host(settings, threading.Event())
    if settings.format == "json":
        print(json.dumps({"host": settings.host, "mindspore": release.label}))
    else:
        print(as_text(reading.summary(settings, release).render(language)))
    return 0
