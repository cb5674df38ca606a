"""How an audit fails."""

_LONGEST = 400


class Unsound(ValueError):
    """The message is one plain line, whatever the log that it quotes may hold."""

    def __init__(self, why: str, line: int | None = None, place: str = "") -> None:
        text = printable(why if line is None else f"line {line}: {why}")
        text = text if len(text) <= _LONGEST else text[:_LONGEST] + "..."
        super().__init__(f"{text} ({place})" if place else text)
        self.why, self.line = why, line


def printable(text: str) -> str:
    """Escape line breaks and terminal controls, so that a log cannot write its own verdict."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
