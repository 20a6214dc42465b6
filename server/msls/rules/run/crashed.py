"""The process died in a real run.

A signal such as SIGSEGV ended it, or it left without going through Python. The finding is on the
line that was running. SIGKILL mostly means that the machine ran out of memory.
"""

from msls.rules.rule import Rule

RULE = Rule(
    "MS902",
    "run-crashed",
    __doc__,
    """进程在实际运行中崩溃。

进程被 SIGSEGV 等信号终止，或未经 Python 直接退出。该问题标在当时正在运行的行上。
SIGKILL 通常表示机器内存不足。
""",
)
