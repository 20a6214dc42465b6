"""Starts the server that the extension carries. It is run with `python -I -S`.

With `--probe` it only says whether this Python can do so. Any Python 3 must be able to read it.
"""

import os
import sys

LIBRARIES = os.path.join(os.path.dirname(os.path.abspath(__file__)), "libs")
UNSUPPORTED = 3


def probe() -> int:
    """Loads libcst's native parser, the one part that depends on the Python and the system."""
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    spec = PathFinder.find_spec("libcst.native", [os.path.join(LIBRARIES, "libcst")])
    if spec is None:
        import sysconfig

        print("Python", sys.version.split()[0], sysconfig.get_platform())
        return UNSUPPORTED
    module_from_spec(spec)
    return 0


if __name__ == "__main__":
    if sys.argv[1:] == ["--probe"]:
        sys.exit(probe())
    sys.path.insert(0, LIBRARIES)
    from msls.cli.main import main

    sys.exit(main())
