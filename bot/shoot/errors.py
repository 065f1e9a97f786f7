"""Errors that a user can fix."""


class UserError(Exception):
    """Says what is wrong in plain text and, where one exists, gives a command that would work."""

    def __init__(self, message: str, *suggestions: str) -> None:
        super().__init__(message)
        self.suggestions = suggestions
