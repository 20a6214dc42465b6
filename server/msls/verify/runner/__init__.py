"""The code that is sent to the user's interpreter.

It needs nothing of msls, imports its own modules relatively, and runs on Python 3.7 and later with
MindSpore 2.0 and later. It reports what happened as JSON; wording and judging are left to msls.
"""

# Starts each line of the protocol, as a login script may print to the same stream.
MARK = "@msls "
SCRATCH_PREFIX = "msls-run-"
