"""Writing a file so that it is never seen half written."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, data: bytes, durable: bool = False) -> None:
    """An existing file keeps its mode and, where allowed, its owner."""
    temporary = path.with_name(f".msls-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            with suppress(FileNotFoundError):
                status = os.stat(path)
                os.chmod(temporary, status.st_mode)
                with suppress(OSError, AttributeError):
                    os.chown(temporary, status.st_uid, status.st_gid)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        with suppress(OSError):
            os.unlink(temporary)
