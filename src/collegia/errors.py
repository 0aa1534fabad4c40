"""The errors that users see as a few lines, with no traceback."""

USER_ERROR_STATUS = 2


class UserError(Exception):
    """An error in the inputs or settings. The message names the location and the remedy."""


class RunFailedError(Exception):
    """A run stopped for a reason other than its inputs or settings, such as a full disk."""
