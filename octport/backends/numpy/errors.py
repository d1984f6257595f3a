"""The refusal of a construct that has no standalone form."""


class NoStandaloneForm(Exception):
    """The file stays an exact port. The emitter fills in `line`, from the statement."""

    def __init__(self, reason: str, line: int = 0) -> None:
        super().__init__(reason)
        self.reason, self.line = reason, line
