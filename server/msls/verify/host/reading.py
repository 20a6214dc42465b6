"""Reads a host's release and API over ssh, and keeps them for checking."""

from __future__ import annotations

import base64
import io
import os
import subprocess
import tempfile
import threading
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from msls.knowledge.api.source.archive import ZIP_ERRORS
from msls.knowledge.release import Release, parse_release
from msls.project.hosts import archive_of
from msls.project.settings import Settings
from msls.project.writing import write_atomically
from msls.text.language import Text, UserError
from msls.verify.host import children, packer
from msls.verify.host.place import remote_place
from msls.verify.outcome import CancelledError, UnavailableError

_SECONDS = 300.0
_POLL_SECONDS = 0.1
# Some ten times what a release has.
_MAX_BYTES = 256 << 20
# The working folder leaves the path first, as it may hold a folder named `mindspore`.
_BOOT = "import sys; sys.path[:] = filter(None, sys.path); exec(sys.stdin.read())"

_NO_HOST = Text("no host is set; ", "未设置主机；").ending(
    terminal=Text(
        "name one with --host, or in the setting `host`", "请用 --host 或设置项 `host` 指定"
    ),
    editor=Text("name one in the setting `msls.host`", "请在设置 `msls.host` 中指定"),
)
_FAILED = Text(
    "the MindSpore of {host} could not be read: {why}", "无法读取 {host} 上的 MindSpore：{why}"
)
_NO_MINDSPORE = Text("{why}; name the right Python ", "{why}；").ending(
    terminal=Text("with --remote-python", "请用 --remote-python 指定正确的 Python"),
    editor=Text(
        "in the setting `msls.remotePython`", "请在设置 `msls.remotePython` 中指定正确的 Python"
    ),
)
_NO_SSH = Text("ssh: {why}", "ssh：{why}")
_SILENT = Text("it did not finish in {seconds:g} s", "{seconds:g} 秒内未完成")
_TOO_MUCH = Text("it sent more than {size} MB", "发送的内容超过 {size} MB")
_NO_ANSWER = Text("its answer is not MindSpore's source", "返回的内容不是 MindSpore 的源码")
_NO_RELEASE = Text("its release, {label!r}, is not understood", "无法识别其版本 {label!r}")
_NOT_KEPT = Text("`{path}` could not be written: {why}", "无法写入 `{path}`：{why}")
_KEPT = Text(
    "{host} has MindSpore {release}; checks with these host settings now use its API",
    "{host} 上的 MindSpore 版本为 {release}；此后使用相同主机设置的检查将采用其 API",
)
_OVERRULED = Text(
    "{host} has MindSpore {release}; its API is kept, but `mindspore-version` says {chosen}, and "
    "comes first",
    "{host} 上的 MindSpore 版本为 {release}；其 API 已保存，"
    "但 `mindspore-version` 指定的 {chosen} 优先",
)


def read_host(settings: Settings, cancel: threading.Event) -> Release:
    """Raises UserError and CancelledError, and then leaves the earlier copy as it is."""
    if settings.host is None:
        raise UserError(_NO_HOST)
    try:
        command = remote_place(settings, settings.host, _BOOT).command
        packed, release = _checked(_output_of(command, settings.timeout or _SECONDS, cancel))
    except UnavailableError as error:
        raise UserError(_FAILED.format(host=settings.host, why=error.reason)) from None
    path = archive_of(settings)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, packed, durable=True)
    except OSError as error:
        raise UserError(_NOT_KEPT.format(path=path, why=error.strerror)) from None
    return release


def summary(settings: Settings, release: Release) -> Text:
    chosen = parse_release(settings.mindspore_version or "") or release
    wording = _KEPT if chosen.version == release.version else _OVERRULED
    return wording.format(host=settings.host, release=release.label, chosen=chosen.label)


def _output_of(command: tuple[str, ...], seconds: float, cancel: threading.Event) -> bytes:
    with (
        Path(packer.__file__).open("rb") as program,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as noise,
    ):
        try:
            process = subprocess.Popen(
                command, stdin=program, stdout=output, stderr=noise, start_new_session=True
            )
        except OSError as error:
            raise UnavailableError(_NO_SSH.format(why=error.strerror)) from None
        try:
            status = _wait(process, (output, noise), seconds, cancel)
        finally:
            children.end(process)
        output.seek(0)
        noise.seek(0)
        if status == 0:
            return output.read()
        why = children.last_words(noise.read().decode("utf-8", "replace"), status)
    lacks_mindspore = why.en.endswith("no MindSpore")
    raise UnavailableError(_NO_MINDSPORE.format(why=why) if lacks_mindspore else why)


def _wait(
    process: subprocess.Popen[bytes],
    streams: tuple[IO[bytes], ...],
    seconds: float,
    cancel: threading.Event,
) -> int:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if cancel.is_set():
            raise CancelledError
        if any(os.fstat(stream.fileno()).st_size > _MAX_BYTES for stream in streams):
            raise UnavailableError(_TOO_MUCH.format(size=_MAX_BYTES >> 20))
        with suppress(subprocess.TimeoutExpired):
            return process.wait(_POLL_SECONDS)
    raise UnavailableError(_SILENT.format(seconds=seconds))


def _checked(output: bytes) -> tuple[bytes, Release]:
    """A login script may print before the answer, and after it."""
    line = output.rpartition(f"\n{packer.MARK}".encode())[2].partition(b"\n")[0]
    try:
        packed = base64.b64decode(line)
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            label = archive.comment.decode("ascii")
            is_sound = (
                "mindspore/__init__.py" in archive.namelist()
                and sum(each.file_size for each in archive.infolist()) <= _MAX_BYTES
                and archive.testzip() is None
            )
    except ZIP_ERRORS:
        is_sound = False
    if not is_sound:
        raise UnavailableError(_NO_ANSWER)
    release = parse_release(label)
    if release is None:
        raise UnavailableError(_NO_RELEASE.format(label=label[:40]))
    return packed, release
