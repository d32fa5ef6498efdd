"""What simdb raises. Each class is also the built-in exception that fits it."""


class Error(Exception):
    """The base of all of simdb's exceptions."""


class InputError(Error, ValueError):
    """An argument, or the file that it names, cannot be used as it is."""


class SpaceError(InputError):
    """Points or videos are of another kind than the store's, or than each other."""


class MeasureError(InputError):
    """A measure cannot take these settings or these sets."""


class DecodeError(InputError):
    """A file is no video, cannot be decoded, or is over a limit."""


class BlankQueryError(InputError):
    """Every frame of the query is black or flat, so it says nothing about what is stored."""


class NameTakenError(InputError):
    """An item has this name already."""


class UnknownNameError(Error, KeyError):
    """No item has this name."""

    # KeyError would put the message in quotes.
    __str__ = Exception.__str__


class StateError(Error, RuntimeError):
    """A store, snapshot or batch is closed or another process's, or the thread would wait for itself."""


class FileError(Error, OSError):
    """A store or another file cannot be used."""


class MissingError(FileError, FileNotFoundError):
    """There is no store or file at this path."""


class ExistsError(FileError, FileExistsError):
    """There is a store or a file at this path already."""


class AccessError(FileError, PermissionError):
    """The system denies access to a file."""


class BusyError(FileError, TimeoutError):
    """Another writer kept its turn for longer than the store's `timeout`."""


class DamagedError(FileError):
    """The store is damaged; see `simdb.verify` and `simdb.repair`."""


class FfmpegError(FileError):
    """The ffmpeg program is missing or does not work."""
