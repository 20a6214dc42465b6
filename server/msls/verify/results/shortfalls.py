"""Errors that come of what the host lacks, or of the isolation, and say nothing of the code."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from msls.text.language import Text, advice
from msls.verify.results.record import Record

NO_DEVICE = re.compile(r"Unsupported device target (\w+)")
_NO_CANN = re.compile(r"lib(?:ge_\w+|ascendcl|acl\w*|hccl|runtime|graph)\.so: cannot open")
_JOINING = re.compile(
    r"""mindspore[/\\](?:communication[/\\]\w+|mint[/\\]distributed[/\\]\w+)\.py", line \d+,? in """
    r"(?:init|init_process_group|_init_\w+)$",
    re.M,
)
_OF_A_LAUNCHER = r"RANK_ID|RANK_SIZE|RANK_TABLE_FILE|MINDSPORE_HCCL_CONFIG_PATH|MS_WORKER_NUM"
_OF_A_LAUNCHER += r"|MS_NODE_ID|MS_ROLE|MS_SCHED_\w+|OMPI_COMM_WORLD_\w+"
_READS_A_LAUNCHER = re.compile(
    rf"""(?:environ|getenv)(?:\.get)?[\[(]\s*["']({_OF_A_LAUNCHER})["']\s*[\])]"""
)
_REFUSED = re.compile("Permission denied|权限不够")
_GUARD_REFUSED = re.compile("msls keeps the run from changing (.+)")
_LACKS_NAMESPACE_OWNER = "[Errno 75]"

_LACKS_DEVICE = Text(
    "the code selects {device}, which this MindSpore cannot use; {advice}",
    "代码选择了 {device}，但此 MindSpore 无法使用它；{advice}",
)
_ELSEWHERE = advice(
    terminal=Text(
        "run it on such a machine with --host, or here with --device-target CPU",
        "可用 --host 在相应的机器上运行，或用 --device-target CPU 在本机运行",
    ),
    editor=Text(
        "name such a machine in the setting `msls.host`, or set `msls.deviceTarget` to CPU",
        "可在设置 `msls.host` 中指定相应的机器，或将 `msls.deviceTarget` 设为 CPU",
    ),
)
_ANOTHER_CARD = advice(
    terminal=Text(
        "pick a free card with --device-id, or run it with --device-target CPU",
        "可用 --device-id 选择空闲的卡，或用 --device-target CPU 运行",
    ),
    editor=Text(
        "pick a free card in the setting `msls.deviceId`, or set `msls.deviceTarget` to CPU",
        "可在设置 `msls.deviceId` 中选择空闲的卡，或将 `msls.deviceTarget` 设为 CPU",
    ),
)
_ANOTHER_BUILD = advice(
    terminal=Text(
        "name a Python there whose MindSpore can with --remote-python, or use --device-target CPU",
        "可用 --remote-python 指定该主机上支持它的 Python，或使用 --device-target CPU",
    ),
    editor=Text(
        "name a Python there whose MindSpore can in the setting `msls.remotePython`, or set "
        "`msls.deviceTarget` to CPU",
        "可在设置 `msls.remotePython` 中指定该主机上支持它的 Python，"
        "或将 `msls.deviceTarget` 设为 CPU",
    ),
)
_SET_UP_THERE = advice(
    terminal=Text(
        "load CANN on the host with --remote-setup 'source {script}'",
        "请用 --remote-setup 'source {script}' 在主机上加载 CANN",
    ),
    editor=Text(
        "set `msls.remoteSetup` to `source {script}`, which loads CANN on the host",
        "请将 `msls.remoteSetup` 设为 `source {script}`，以在主机上加载 CANN",
    ),
)
_SET_UP_HERE = Text(
    "run `source {script}` before ", "请先运行 `source {script}` 加载 CANN，再启动"
).ending(
    terminal=Text("msls, to load CANN", " msls"),
    editor=Text("you start the editor, to load CANN", "编辑器"),
)
_ONLY_CPU = Text(
    "Ran on the CPU, as MindSpore finds no accelerator on this host. If it has an NPU, {advice}.",
    "MindSpore 在此主机上未发现加速卡，已在 CPU 上运行。如果主机有 NPU，{advice}。",
)
_CLUSTER = Text(
    "the code needs a cluster, as `msrun`, `mpirun` or a rank table starts it, and msls runs one "
    "process: {why}",
    "代码需要由 `msrun`、`mpirun` 或 rank table 启动的集群，而 msls 只运行单个进程：{why}",
)
_JOINS = Text("it calls `communication.init()`", "它调用了 `communication.init()`")
_READS = Text("it reads `{name}`, which is not set", "它读取了未设置的 `{name}`")
_BUILT_FOR = Text(
    "`{name}` was built for {built}, and the host has {host}; build it there, and name it by its "
    "absolute path or install it",
    "`{name}` 是为 {built} 编译的，而主机是 {host}；请在主机上编译，并用绝对路径指定或安装它",
)
_READ_ONLY = Text(
    "a write was refused, as this host can show `{path}` to other programs only as read-only",
    "写入被拒绝：此主机只能以只读方式向其他程序提供 `{path}`",
)
_NOT_FOLLOWED = Text(
    "a write to `{path}` was stopped, as only an overlay could have led it to the mirror",
    "已阻止对 `{path}` 的写入：只有 overlay 才能将它引向镜像",
)
_FOREIGN = Text(
    "the overlay cannot copy a file of another owner or group; set MSLS_ISOLATION=mirror",
    "overlay 无法复制属于其他用户或组的文件；请设置 MSLS_ISOLATION=mirror",
)


class Shortfalls:
    """`machine` is what the runner said of its host. `binaries` were sent, each for a processor."""

    def __init__(self, machine: dict[str, Any], is_remote: bool, binaries: dict[Path, str]) -> None:
        self._machine = machine
        self._is_remote = is_remote
        self._binaries = binaries

    def advice_on(self, message: str) -> Text:
        """What to do about a device that gave this error."""
        if _NO_CANN.search(message) and (self._is_remote or self._machine["has_npu"]):
            return self._set_up()
        if not NO_DEVICE.search(message):
            return _ANOTHER_CARD
        return _ANOTHER_BUILD if self._is_remote else _ELSEWHERE

    def _set_up(self) -> Text:
        script = self._machine["cann_script"] or "/usr/local/Ascend/ascend-toolkit/set_env.sh"
        return (_SET_UP_THERE if self._is_remote else _SET_UP_HERE).format(script=script)

    def of_default_cpu(self) -> Text | None:
        expects_more = self._is_remote or self._machine["has_npu"]
        return _ONLY_CPU.format(advice=self._set_up()) if expects_more else None

    def of_error(self, record: Record, error: dict[str, Any]) -> Text | None:
        message = error["message"]
        if device := NO_DEVICE.search(message):
            return _LACKS_DEVICE.format(device=device[1], advice=self.advice_on(message))
        return _of_cluster(error) or self._of_binary(error) or _of_isolation(record, error)

    def _of_binary(self, error: dict[str, Any]) -> Text | None:
        message, host = error["message"], self._machine["processor"].replace("arm64", "aarch64")
        endings = self._machine["module_endings"]
        for path, built in self._binaries.items():
            module, dot, ending = path.name.partition(".")
            is_import = error["type"] in ("ImportError", "ModuleNotFoundError")
            is_imported = is_import and re.search(rf"['.]{re.escape(module)}'", message)
            if built != host and (path.name in message or is_imported):
                return _BUILT_FOR.format(name=path.name, built=built, host=host)
            if is_imported and dot + ending not in endings:
                return _BUILT_FOR.format(name=path.name, built=dot + ending, host=endings[0])
        return None


def of_stack(stack: str) -> Text | None:
    """A process that waits for the others of its cluster hangs, or is ended by MindSpore."""
    return _CLUSTER.format(why=_JOINS) if _JOINING.search(stack) else None


def _of_cluster(error: dict[str, Any]) -> Text | None:
    kind, message, trace = error["type"], error["message"], error["traceback"]
    is_misused = kind == "TypeError" or "'backend_name' must be" in message
    if not is_misused and (reason := of_stack(trace)):
        return reason
    name = None
    if kind == "KeyError":
        name = re.fullmatch(f"'({_OF_A_LAUNCHER})'", message) if "__getitem__" in trace else None
    elif kind == "TypeError" and "NoneType" in message:
        name = _READS_A_LAUNCHER.search(trace.rpartition('  File "')[2])
    return _CLUSTER.format(why=_READS.format(name=name[1])) if name else None


def _of_isolation(record: Record, error: dict[str, Any]) -> Text | None:
    way = record.isolation.get("way")
    if way == "overlay" and _LACKS_NAMESPACE_OWNER in error["message"]:
        return _FOREIGN
    if refused := _GUARD_REFUSED.match(error["message"]):
        return _NOT_FOLLOWED.format(path=refused[1])
    if way == "landlock" and _REFUSED.search(error["message"] + record.log):
        return _READ_ONLY.format(path=record.isolation["linked"][0])
    return None
