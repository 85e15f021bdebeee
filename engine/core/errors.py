"""The errors that users see."""


class InputError(Exception):
    """The data or a setting cannot be used. The message names the cause and the next step."""


class LostWorkersError(InputError):
    """The workers cannot be reached, so other work would fail in the same way."""
