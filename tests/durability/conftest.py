import pytest

from tests.durability.checks import WatchfulMailServer


@pytest.fixture
def mail():
    with WatchfulMailServer() as server:
        yield server
