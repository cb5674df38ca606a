import re

import pytest

from pbem.resources import SHIPPED_COMPONENTS
from pbem.rules.component_checks import components_from
from pbem.textfiles import UnreadableFile, read_toml
from pbem.validation import Invalid
from tests.support.games import COMPONENTS


def edited(key, value):
    table = data = read_toml(SHIPPED_COMPONENTS)
    *path, last = key.split(".")
    for name in path:
        table = table[name]
    table[last] = value
    if value is None:
        del table[last]
    return data


@pytest.mark.parametrize(
    ("key", "value", "named"),
    [
        ("cards.base.base-3.cost.wood", "two", None),
        ("cards.base.base-3.cost.wood", -1, None),
        ("cards.base.base-3.cost.marble", 1, None),
        ("cards.base.base-3.cost.wood\n", 1, None),
        ("cards.base.base-3.rubels", 1, None),
        ("cards.dome.base-1", {"cost": {"gold": 1}}, None),
        ("guilds.clergy.clergy-1.a.get", {}, None),
        ("guilds.clergy.clergy-1.b.repeat", True, None),
        ("guilds.clergy.clergy-2.a.pay.of", ["wood"], None),
        ("guilds.clergy", {}, None),
        ("market.gold", None, None),
        ("market.gold", 1.5, None),
        ("tiles.wood-1", {}, None),
        ("track.marks", [5, 5], None),
        ("starting_rubles", [3, 4], None),
        ("plans.2", [[2, 2, 2]], "plans.2[0]"),
        ("plans.2", [[1, 5, 5, 5]], "plans.2[0][0]"),
        ("plans.4", [[8, 8, 8, 8]], "plans.4[0]"),
        ("supply.brick", 2, "cards.base.base-5.cost.brick"),
    ],
)
def test_a_mistake_is_named_by_its_key(key, value, named):
    with pytest.raises(Invalid, match=f"^{re.escape(named or key)}: "):
        components_from(edited(key, value))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_saved_on_windows_is_the_same_set(tmp_path, encoding):
    saved = tmp_path / "components.toml"
    saved.write_text(SHIPPED_COMPONENTS.read_text(), encoding=encoding, newline="\r\n")
    assert components_from(read_toml(saved)) == COMPONENTS


def test_a_legacy_encoding_is_named(tmp_path):
    saved = tmp_path / "components.toml"
    saved.write_text('\nname = "Katedrála"', encoding="cp1250")
    with pytest.raises(UnreadableFile, match="line 2 is not UTF-8"):
        read_toml(saved)
