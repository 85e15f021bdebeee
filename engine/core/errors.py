"""The one error that users see."""


class InputError(Exception):
    """The data or a setting cannot be used. The message names the cause and the next step."""
