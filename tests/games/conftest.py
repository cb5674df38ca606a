import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from pbem.games.titles import titles
from pbem.present import templating
from pbem.present.words import words_in
from tests.games.pig import EXAMPLE


def forget_titles():
    """A server reads the installed games once, and a test's process is many servers in turn."""
    for cached in (titles, words_in, templating._jinja):
        cached.cache_clear()


@pytest.fixture(scope="session")
def pig_folder(tmp_path_factory):
    """The example, installed by pip from its folder into an empty one."""
    target = tmp_path_factory.mktemp("installed")
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir")
    pip = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
    subprocess.run([*pip, "install", *offline, "--target", target, EXAMPLE], check=True)
    return target


@pytest.fixture
def installing(pig_folder):
    """Inside this block Pig is installed, for this process and for those that it starts."""

    @contextmanager
    def installed():
        try:
            with pytest.MonkeyPatch.context() as patch:
                patch.syspath_prepend(pig_folder)
                patch.setenv("PYTHONPATH", str(pig_folder), prepend=os.pathsep)
                forget_titles()
                yield titles()["pig"]
        finally:
            forget_titles()

    return installed


@pytest.fixture
def pig(installing):
    with installing() as title:
        yield title
