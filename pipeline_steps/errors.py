"""The one kind of error that users see without a traceback."""

from pathlib import Path


class UserError(Exception):
    """Something the user can mend. The message names the cause and the remedy."""


class OutOfTimeError(UserError):
    """A job saved its work before its time limit, and can go on."""


def damaged(file: Path, cause: Exception, remedy: str) -> UserError:
    return UserError(f"{file} is damaged or cut short ({first_line(cause)}). {remedy}")


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def untrained(model: object, weight: str) -> UserError:
    return UserError(
        f'The model "{model}" has no weights for {weight}, so it was not trained for this metric. '
        "Name another checkpoint."
    )
