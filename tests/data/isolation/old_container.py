"""Runs a command as an old kernel in a container would: without namespaces and Landlock."""

import ctypes
import errno
import os
import platform
import struct
import sys

UNSHARE = {"x86_64": 272, "aarch64": 97}[platform.machine()]
LOAD, IF_EQUAL, RETURN, FAIL, ALLOW = 0x20, 0x15, 0x06, 0x50000, 0x7FFF0000

steps = [(LOAD, 0, 0, 0)]
for call, error in ((UNSHARE, errno.EPERM), (444, errno.ENOSYS)):
    steps += [(IF_EQUAL, 0, 1, call), (RETURN, 0, 0, FAIL | error)]
steps.append((RETURN, 0, 0, ALLOW))
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
program = struct.pack("HP", len(steps), ctypes.addressof(code))
prctl, zero = ctypes.CDLL(None).prctl, ctypes.c_long(0)
assert prctl(38, ctypes.c_long(1), zero, zero, zero) == 0
assert prctl(22, ctypes.c_long(2), program, zero, zero) == 0
os.execv(sys.argv[1], sys.argv[1:])
