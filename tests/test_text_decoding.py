"""Text that names no encoding: logs, C++ and requirements."""

import pytest

from msls.text.decoding import decode_text

TEXTS = (
    "# 框架\nmindspore==2.3.1\n",
    "// 算子原型\r\nOP_ADD(Shift);\r\n",
    '\x1b[31m100%|██████| 3/3\x1b[0m\r  File "/home/张三/训练.py", line 3\n',
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("text", TEXTS, ids=["requirements", "C++", "log"])
def test_what_users_programs_write(text, encoding):
    assert decode_text(text.encode(encoding)).text == text


def test_a_stray_byte_costs_only_itself():
    assert decode_text(b"\xff " + TEXTS[2].encode()).text == "\ufffd " + TEXTS[2]
