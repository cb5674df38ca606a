import os
import random
import uuid

import pytest
from hypothesis import settings

from pbem.service.games import starting
from tests.support.browser import chromium
from tests.support.harness import Harness
from tests.support.postgres import Postgres, find_postgres

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


# A test is slow if it lies in one of these folders, needs another program, or is marked so.
# Mark a test that takes a second, or a file that takes five, to keep `make quick` under a minute.
_SLOW_FOLDERS = {"audit", "backups", "bot", "browser", "durability", "ways_in", "whole"}


def pytest_collection_modifyitems(items):
    # The longest test goes first, so that the other cores have work while it runs.
    items.sort(key=lambda item: item.path.name != "test_simulation.py")
    for item in items:
        on_postgres = "postgresql" in item.name or "postgres" in item.fixturenames
        if (
            on_postgres
            or "browser" in item.fixturenames
            or _SLOW_FOLDERS & set(item.nodeid.split("/"))
        ):
            item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips_in_ci((yield))


def _no_skips_in_ci(report):
    if report.skipped and os.environ.get("FORBID_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped, which CI forbids: {report.longrepr}"
    return report


def _use_folders_in(home, patch):
    """Subprocesses inherit these. Windows' platformdirs reads the last one."""
    patch.setenv("XDG_DATA_HOME", str(home / "data"))
    patch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home / "local"))


@pytest.fixture(scope="session", autouse=True)
def no_real_home(tmp_path_factory):
    """No fixture of any scope can reach the developer's settings, store or backups."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [each for each in os.environ if each.startswith("PBEM_")]:
            patch.delenv(name)
        _use_folders_in(tmp_path_factory.mktemp("home"), patch)
        yield


@pytest.fixture(autouse=True)
def own_home(no_real_home, tmp_path_factory, monkeypatch):
    """No test finds the backups of another."""
    _use_folders_in(tmp_path_factory.getbasetemp() / "homes" / uuid.uuid4().hex, monkeypatch)


@pytest.fixture(autouse=True)
def repeatable_dice(monkeypatch):
    """Games that are created in this process get the same deals in every run."""
    rng = random.Random(0)
    monkeypatch.setattr(starting, "new_secret", lambda: rng.randbytes(32).hex())


def _run_postgres():
    if not find_postgres():
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    yield from _run_postgres()


@pytest.fixture
def own_postgres():
    """For a test that restarts the database."""
    yield from _run_postgres()


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def on_sqlite(tmp_path):
    """Settings for an empty store."""
    return {"PBEM_DATA_DIR": str(tmp_path / "data")}


@pytest.fixture(params=["sqlite", "postgresql"])
def on_each_database(request, on_sqlite):
    if request.param == "sqlite":
        return on_sqlite
    return on_sqlite | {"PBEM_DATABASE_URL": request.getfixturevalue("postgres").new_database()}


@pytest.fixture
def harness():
    """Opens in-process servers, and closes them after the test."""
    opened = []

    def open_one(environment):
        opened.append(Harness(environment))
        return opened[-1]

    yield open_one
    for each in opened:
        each.close()


@pytest.fixture
def system(harness, on_each_database):
    return harness(on_each_database)


@pytest.fixture
def site(harness, on_sqlite):
    """For tests in which the kind of database plays no part."""
    return harness(on_sqlite)
