"""How an audit fails."""

_LONGEST = 400


class Unsound(ValueError):
    """The message is one plain line, whatever the log that it quotes may hold."""

    def __init__(self, why: str, line: int | None = None) -> None:
        text = printable(why if line is None else f"line {line}: {why}")
        super().__init__(text if len(text) <= _LONGEST else text[:_LONGEST] + "...")
        self.line = line


class Fault(Exception):
    """What is wrong with one event. The caller knows its line."""


def printable(text: str) -> str:
    """Escape line breaks and terminal controls, so that a log cannot write its own verdict."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
