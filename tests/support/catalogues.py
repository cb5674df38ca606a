"""Finds every message in the source. `make messages` brings the catalogues up to date with it.

To add a language, create an empty `config/locales/CODE.po`, run `make messages` and fill it in.
A message that the server does not use goes into the catalogue of each game that does.
"""

import ast
import re
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment, nodes

from pbem.games.titles import DEFAULT_LABEL

ROOT = Path(__file__).parents[2]
GAMES = ("pbem/games/cathedral", "pbem/games/chess")
SERVER_CATALOGUES = sorted((ROOT / "config" / "locales").glob("*.po"))
CATALOGUES = SERVER_CATALOGUES + [
    ROOT / game / "locales" / each.name for game in GAMES for each in SERVER_CATALOGUES
]

_LITERALS = {"_": 1, "ngettext": 2, "pgettext": 2}
_NOTE = re.compile(r"#\s*Translators: (.*?)\s*(?:#\})?$")


@dataclass(frozen=True)
class Use:
    """One call. A plural's id is a pair; `fields` is None if it passes `**fields`."""

    id: str | tuple[str, str]
    context: str | None
    fields: frozenset[str] | None
    path: str
    note: str | None


def all_uses():
    paths = [*ROOT.glob("pbem/**/*.py"), *ROOT.glob("templates/**/*.*")]
    paths += ROOT.glob("pbem/games/*/templates/**/*.*")
    yield Use(DEFAULT_LABEL, None, frozenset(), f"{GAMES[0]}/title.py", None)
    for path in sorted(paths):
        yield from uses_in(path.relative_to(ROOT).as_posix(), path.read_text("utf-8"))


def uses_for(path, uses):
    """Those that belong in this catalogue. The server's names no game's files."""
    of_server = {(each.id, each.context) for each in uses if not each.path.startswith(GAMES)}
    if path in SERVER_CATALOGUES:
        shared = (each for each in uses if (each.id, each.context) in of_server)
        return [replace(e, path="") if e.path.startswith(GAMES) else e for e in shared]
    game = path.parents[1].relative_to(ROOT).as_posix()
    return [e for e in uses if e.path.startswith(game) and (e.id, e.context) not in of_server]


def uses_in(path, source):
    calls = _python_calls(source) if path.endswith(".py") else _template_calls(source)
    lines = source.splitlines()
    for line, statement_line, name, arguments, keywords in sorted(calls, key=lambda call: call[0]):
        literals = arguments[: _LITERALS[name]]
        if len(literals) < _LITERALS[name] or not all(isinstance(each, str) for each in literals):
            raise ValueError(f"{path}:{line}: the message of {name}() must be a literal")
        if name == "ngettext":
            keywords = [*keywords, "n"]
        yield Use(
            id=tuple(literals) if name == "ngettext" else literals[-1],
            context=literals[0] if name == "pgettext" else None,
            fields=None if None in keywords else frozenset(keywords),
            path=path,
            note=_note_above(lines, line) or _note_above(lines, statement_line),
        )


def _note_above(lines, line):
    found = line > 1 and _NOTE.search(lines[line - 2])
    return found[1] if found else None


def _python_calls(source):
    for statement_line, call in _calls_under(ast.parse(source), 1):
        name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
        if name in _LITERALS and not _is_lookup_in_catalogue(call):
            arguments = [
                each.value if isinstance(each, ast.Constant) else None for each in call.args
            ]
            yield call.lineno, statement_line, name, arguments, [k.arg for k in call.keywords]


def _calls_under(node, statement_line):
    if isinstance(node, ast.Call):
        yield statement_line, node
    for child in ast.iter_child_nodes(node):
        yield from _calls_under(
            child, child.lineno if isinstance(child, ast.stmt) else statement_line
        )


def _is_lookup_in_catalogue(call):
    """`Translator` itself hands its callers' messages on to gettext."""
    return ast.unparse(call.func).startswith("self.catalogue.")


def _template_calls(source):
    template = Environment(trim_blocks=True, lstrip_blocks=True).parse(source)
    for call in template.find_all(nodes.Call):
        name = getattr(call.node, "attr", None) or getattr(call.node, "name", None)
        if name in _LITERALS:
            arguments = [
                each.value if isinstance(each, nodes.Const) else None for each in call.args
            ]
            keywords = [each.key for each in call.kwargs] + ([None] if call.dyn_kwargs else [])
            yield call.lineno, call.lineno, name, arguments, keywords


def read(path):
    return read_po(
        BytesIO(path.read_bytes() if path.exists() else b""), locale=path.stem, abort_invalid=True
    )


def updated(old, uses):
    """The messages in use, in source order, with the translations that `old` has for them."""
    new = Catalog(locale=old.locale)
    for use in uses:
        kept = old.get(use.id, use.context)
        same = kept is not None and kept.id == use.id
        new.add(
            use.id,
            kept.string if same else None,
            locations=[(use.path, None)] if use.path else [],
            auto_comments=[use.note] if use.note else [],
            user_comments=kept.user_comments if same else [],
            context=use.context,
        )
        new.get(use.id, use.context).flags = {"fuzzy"} if same and kept.fuzzy else set()
    return new


def as_text(catalogue):
    """With a header that has no dates or names, so that only a changed message makes a diff."""
    body = BytesIO()
    write_po(body, catalogue, width=0, omit_header=True, include_lineno=False)
    header = (
        'msgid ""\nmsgstr ""\n'
        f'"Language: {catalogue.locale}\\n"\n'
        '"Content-Type: text/plain; charset=utf-8\\n"\n'
        f'"Plural-Forms: {catalogue.plural_forms}\\n"\n\n'
    )
    return header + body.getvalue().decode().rstrip() + "\n"


def forms(text):
    return [text] if isinstance(text, str) else list(text or [""])


def updated_catalogues():
    uses = list(all_uses())
    return [(path, updated(read(path), uses_for(path, uses))) for path in CATALOGUES]


def main():
    for path, catalogue in updated_catalogues():
        path.write_text(as_text(catalogue), "utf-8")
        waiting = sum(each.fuzzy or not all(forms(each.string)) for each in catalogue if each.id)
        print(f"{path.relative_to(ROOT)}: {len(catalogue)} messages, {waiting} to translate")


if __name__ == "__main__":
    main()
