"""Errors whose message is a plain sentence, fit to show to the user as it is."""

from collections.abc import Iterator
from contextlib import contextmanager


class EgoviewError(Exception):
    """Something the user can understand, and often mend."""


class VideoError(EgoviewError):
    """Footage cannot be read or written."""


class FormatError(EgoviewError):
    """A label file cannot be read or written."""


class ProjectError(EgoviewError):
    """A project cannot be opened, read or saved."""


class InputError(EgoviewError, ValueError):
    """An argument names something that does not exist, or is out of range."""


class Cancelled(EgoviewError):
    """The user stopped a long job."""


@contextmanager
def explained(action: str) -> Iterator[None]:
    """Turn the system's errors, such as a full disk, into a sentence."""
    try:
        yield
    except OSError as error:
        raise ProjectError(f"Could not {action}: {error.strerror or error}.") from error
