import pytest

from pbem.service.club.members import enrol
from tests.support.harness import guest


@pytest.fixture
def join():
    def make_members(site, *names):
        for name in names:
            enrol(site.services, guest(name))

    return make_members
