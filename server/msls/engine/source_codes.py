"""The codes of the rules about a file itself. Importing those rules would load the interpreter."""

SYNTAX_ERROR = "MS001"
UNREADABLE = "MS002"
NOT_ANALYSED = "MS003"
INTERNAL_ERROR = "MS004"
# These say that code was not checked.
UNCHECKED = (UNREADABLE, NOT_ANALYSED, INTERNAL_ERROR)
