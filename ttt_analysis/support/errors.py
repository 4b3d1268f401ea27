"""The errors that users meet. Each message names the cause and the remedy."""

from collections.abc import Iterable


class InputError(ValueError):
    """Input that cannot be used."""


class UnreadableError(InputError):
    """Text or a file that is in no form we know."""


class IllegalError(InputError):
    """A board or move that the rules do not allow."""


class AmbiguousError(InputError):
    """Input with several readings, where a guess could give a wrong answer."""


class LimitError(InputError):
    """Work that would pass a stated limit."""


def unknown(kind: str, given: str, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among `choices`, with the nearest one that is."""
    from difflib import get_close_matches

    names = list(choices)
    nearest = get_close_matches(given.lower(), names, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]}?" if nearest else ""
    return InputError(f"There is no {kind} {given!r}.{hint} Choose from: {', '.join(names) or 'nothing'}.")
