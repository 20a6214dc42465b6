import os
import zlib

import pytest

pytest.register_assert_rewrite("snippets", "support")

from real_mindspore import RealMindSpore  # noqa: E402
from support import ROOT  # noqa: E402

_RUN_MINDSPORE = ("tests/verify/", "tests/real/test_rule_examples.py", "tests/real/test_snippets_")


def pytest_collection_modifyitems(config, items):
    """To keep CI short, two in three runs on 2.0 are left out where 2.10 runs the same test."""
    everything = {item.nodeid for item in items}

    def is_spared(name):
        twin = name.replace("[2.0", "[2.10").replace("-2.0]", "-2.10]").replace("-2.0-", "-2.10-")
        has_twin = name.startswith(_RUN_MINDSPORE) and twin != name and twin in everything
        return has_twin and zlib.crc32(name.encode()) % 3 != 0

    if not os.environ.get("MSLS_TEST_ALL"):
        config.hook.pytest_deselected(items=[item for item in items if is_spared(item.nodeid)])
        items[:] = [item for item in items if not is_spared(item.nodeid)]


@pytest.fixture(scope="session", autouse=True)
def plain_environment(tmp_path_factory):
    """msls comes from this checkout, and neither the user's cache nor their locale takes part."""
    os.environ["PYTHONPATH"] = str(ROOT / "server")
    os.environ["MSLS_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["MSLS_DEBUG"] = "1"
    os.environ["LC_ALL"] = "C.UTF-8"
    # Without bytecode, each of many processes would compile msls or MindSpore anew.
    for name in ("FORCE_COLOR", "NO_COLOR", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)


@pytest.fixture(scope="session")
def real_mindspore(tmp_path_factory):
    """`real_mindspore.run(script, release)` gives "ok", or how the script failed."""
    runner = RealMindSpore(tmp_path_factory.mktemp("mindspore"))
    yield runner
    runner.close()
