"""Why a file was not imported."""


class FileError(Exception):
    """`code` is for programs; `message` names the cause, the place and what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
