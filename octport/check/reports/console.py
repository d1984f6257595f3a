"""A terminal that shows other people's text safely."""

import re

from rich.console import Console
from rich.text import Text


class Screen(Console):
    """Standard output or error, wide when it is a file or a pipe."""

    def __init__(self, stderr: bool = False) -> None:
        super().__init__(highlight=False, stderr=stderr)
        if not self.is_terminal:
            self.width = 160

    def text(self, content: str, style: str = "") -> Text:
        """What a program printed or raised must neither steer the terminal nor fail to encode."""
        escaped = re.sub(
            r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: ascii(match[0])[1:-1], content
        )
        return Text(escaped.encode(self.encoding, "replace").decode(self.encoding), style)
