"""What docs/architecture.md promises of the code's shape."""

import ast
import re
import warnings
from pathlib import Path

import pytest

from pbem.mail.writing.views import view_of
from pbem.service.notifications.kind import MailKind, Timing, _kinds

PACKAGE = Path(__file__).parents[1] / "pbem"
SQL = re.compile(r"\b(SELECT|DELETE FROM|INSERT INTO|ORDER BY|IS NULL)\b|\w [<>]?= \?")


@pytest.mark.slow
def test_all_sql_is_in_the_store():
    def holds_sql(path):
        nodes = ast.walk(ast.parse(path.read_text()))
        texts = (node.value for node in nodes if isinstance(node, ast.Constant))
        return any(SQL.search(text) for text in texts if isinstance(text, str))

    assert {path.parent.name for path in PACKAGE.rglob("*.py") if holds_sql(path)} == {"store"}


@pytest.mark.parametrize("only", [{"timing": Timing.AT_ONCE}, {"is_wanted": lambda *_: True}])
def test_a_kind_of_mail_that_leaves_out_a_policy_cannot_be_made(only):
    with pytest.raises(TypeError, match="abstract"):
        type(MailKind)("Careless", (MailKind,), only, frozen=True)()


def test_every_kind_of_mail_has_its_own_tag_and_its_words():
    kinds = [kind for kind in _kinds(MailKind) if kind.__module__.startswith("pbem")]
    tags = [kind.__struct_config__.tag for kind in kinds]
    assert len(set(tags)) == len(tags)
    sent = [kind for kind in kinds if not kind.__subclasses__()]
    assert [kind for kind in sent if view_of.dispatch(kind) is view_of.dispatch(object)] == []


def test_a_deprecation_in_our_own_code_fails_a_test():
    with pytest.raises(DeprecationWarning):
        warnings.warn_explicit("old", DeprecationWarning, "sqlite.py", 1, "pbem.store.sqlite")
