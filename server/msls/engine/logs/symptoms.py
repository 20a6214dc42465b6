"""How the faults of each rule show in a log. A test holds the table against the rules."""

from __future__ import annotations

from msls.knowledge.logs import Topic


def _codes(numbers: str) -> frozenset[str]:
    return frozenset(f"MS{number}" for number in numbers.split())


_ARGUMENT = Topic.TYPE | Topic.VALUE
_CALL = _ARGUMENT | Topic.NAME | Topic.ARGUMENTS
_ROWS = (
    # These run and are wrong, or are about msls itself.
    (Topic.NONE, "002 003 004 311 312 313 461 463 512 515 653 654 666 667 673 708 725 726 873"),
    (Topic.NONE, "731 732 733 736 901 902 903 904 905 906 907"),
    (Topic.ANY_FAULT, "001"),
    (Topic.NAME, "701 702 714 851"),
    (Topic.ARGUMENTS, "351 703 704 715 755 756"),
    (_ARGUMENT, "705 721 752"),
    (Topic.TYPE | Topic.NAME | Topic.ARGUMENTS, "209 706 709 751"),
    (_CALL, "357 710 711 712 713 722 723 728 734 735 737 852"),
    (Topic.DTYPE | Topic.TYPE, "601 602 603 604 605 707 754"),
    (Topic.DTYPE | Topic.SHAPE, "670"),
    (
        Topic.SHAPE | Topic.VALUE,
        "501 502 503 504 505 506 507 508 509 510 511 513 514 516 517 518 519 520 521 523 524 525 "
        "526 527 528 724 727 753",
    ),
    (
        Topic.GRADIENT | Topic.ARGUMENTS | Topic.TYPE | Topic.NAME,
        "101 102 103 104 106 107 108 109 110 111 112 201 202 203 204 205 206 207 208 318 801 802 "
        "803 804 805 806 807",
    ),
    (Topic.GRADIENT | Topic.SHAPE | Topic.DTYPE, "105 522"),
    (
        Topic.COMPILING | Topic.NAME | Topic.TYPE,
        "301 302 303 304 305 306 307 308 309 310 314 315 316 317 319 352 353 354 355 356",
    ),
    (Topic.COMPILING | Topic.NAME | Topic.ARGUMENTS | Topic.TYPE | Topic.SHAPE, "320"),
    (
        Topic.COMPILING | Topic.GRADIENT | Topic.SHAPE | _ARGUMENT,
        "401 402 403 404 405 406 407 408 409 410 411",
    ),
    (
        Topic.COMPILING | Topic.SHAPE | _CALL,
        "651 652 655 656 657 658 659 660 661 662 663 664 665 668 669 671 672",
    ),
    (Topic.PIPELINE | _CALL, "451 452 453 454 455 456 457 458 459 460 462"),
    (Topic.CHECKPOINT | Topic.COMPILING | _CALL, "871 872 874 875 876 877 878 879 880"),
)
SHOWS_AS = {code: topic for topic, numbers in _ROWS for code in _codes(numbers)}

# These end in the words of some operator that the user never wrote.
FAIL_DEEP_INSIDE = _codes("204 206 318 401 402 403 404 405 406 407 408 409 510 651 658 670 671 706")
# Any call can have these, so a message of their kind says nothing of which call it was.
OF_ANY_CALL = _codes("703 704 705 751 752 753 754 755")
# Code that runs, and leaves other shapes or inputs than its author counts on.
LEAD_TO_ERRORS = _codes("317 354 409 457 514 727 728")
