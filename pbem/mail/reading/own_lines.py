"""The lines of a reply that its sender has just written, as opposed to quoted."""

from collections.abc import Callable, Iterator

from pbem.mail.reading.attributions import header_length
from pbem.mail.reading.quoting import LineKind, MailLine, unquoted_lines


def own_lines(text: str, is_order: Callable[[str], bool]) -> Iterator[MailLine]:
    """`is_order` tells a line that asks something of us, which no quotation's header does."""
    lines = _without_topless_mails(unquoted_lines(text, is_order))
    index, found = 0, False
    while index < len(lines):
        line = lines[index]
        if line.kind is LineKind.TEXT and is_order(line.text):
            found = True
        elif length := header_length(lines, index):
            index = _after_quotation(lines, index + length, found)
            continue
        yield line
        index += 1


def _after_quotation(lines: list[MailLine], start: int, found: bool) -> int:
    """Without `>`, only our foot shows where a quotation ends; it may hold an earlier attempt."""
    if start < len(lines) and lines[start].kind is LineKind.QUOTE:
        return start
    feet = (index for index in range(start, len(lines)) if lines[index].kind is LineKind.FOOT)
    return len(lines) if found else next(feet, len(lines))


def _without_topless_mails(lines: list[MailLine]) -> list[MailLine]:
    """Above a foot with no top, all is ours from the quotation's header, or else from the start."""
    kept: list[MailLine] = []
    start = 0
    for line in lines:
        if line.kind is LineKind.LONE_FOOT:
            ends = (at + n for at in range(start, len(kept)) if (n := header_length(kept, at)))
            del kept[next(ends, start) :]
        if line.kind in (LineKind.FOOT, LineKind.LONE_FOOT):
            kept.append(MailLine(LineKind.FOOT))
            start = len(kept)
        else:
            kept.append(line)
    return kept
