class Error(RuntimeError):
    """The work failed. The message names the file or option, the cause and the way out."""


class UsageError(Error, ValueError):
    """The request itself is wrong, such as an option outside its range."""


class Killed(Error):
    """A signal ended the program, as when the machine ran out of memory."""


class BadFilesWarning(UserWarning):
    """Some files were left out or used in part. The rest was done, and the summary lists them."""
