import os
import sys

if __name__ == "__main__":
    # `python -m` puts the working folder first, where a user's `json.py` would be run as Python's.
    if sys.path[0] in ("", os.getcwd()):
        del sys.path[0]
    from msls.cli.main import main

    sys.exit(main())
