"""The wheel alone, run from an empty folder, plays a turn."""

import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.support.harness import Letter
from tests.support.servers import Server, eventually, fetch


def test_the_wheel_holds_all_that_it_needs(tmp_path, on_sqlite, monkeypatch):
    (wheel,) = WheelBuilder(str(Path(__file__).parents[2])).build(
        directory=str(tmp_path), versions=["standard"]
    )
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "installed"))
    where = subprocess.check_output(
        [sys.executable, "-c", "from pbem.resources import *; print(TEMPLATES)"], text=True
    )
    assert where.strip() == str(tmp_path / "installed/pbem/templates")

    with Server(on_sqlite | {"PBEM_LANGUAGE": "cs"}) as server:
        assert server.run("new", "bot", "Anna <anna@example.org>", "--start").returncode == 0
        (file,) = eventually(lambda: list(tmp_path.glob("data/Maildir/new/*")))
        assert b'lang="cs"' in fetch(link := Letter(file.read_bytes()).link)[1]
        assert fetch(link, b"move=move+white")[0] == 200
        assert [fetch(server.url + path)[0] for path in ("/static/style.css", "/check")] == [
            200,
            200,
        ]
