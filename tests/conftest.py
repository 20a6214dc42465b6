import os

import pytest

pytest.register_assert_rewrite("snippets", "support")

from real_mindspore import RealMindSpore  # noqa: E402
from support import ROOT  # noqa: E402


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
