from pathlib import Path
from typing import get_args

import pytest

from pbem.log.events import EVENT_TYPES
from pbem.rules.effects import Effect, Exchange

DOCUMENT = (Path(__file__).parents[2] / "docs/log-format.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", [*EVENT_TYPES.values(), *get_args(Effect)])
def test_every_event_and_effect_is_documented_with_its_fields(kind):
    [row] = [line for line in DOCUMENT.splitlines() if line.startswith(f"| `{kind.__name__}`")]
    fields = set(kind.__struct_fields__) - set(Exchange.__struct_fields__)
    assert {field for field in fields if f"`{field}`" not in row} == set()
    assert row.startswith(f"| `{kind.__name__}`*") == issubclass(kind, Exchange)
