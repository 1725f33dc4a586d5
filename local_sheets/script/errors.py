class GoogleError(Exception):
    """Thrown into the script, which may catch it, where Google would throw."""


class ScriptError(Exception):
    """An error that the script did not catch, worded as google.script.run passes it on."""
