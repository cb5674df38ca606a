import os
import re

import pytest

from pbem.bootstrap import assemble
from pbem.resources import CONFIG
from pbem.settings import BadSetting, load_settings
from pbem.setup.settings_file import SettingsFile
from tests.support.servers import pbem


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PBEM_BASE_URL", "games.example.org"),
        ("PBEM_BASE_URL", "https://games.example.org:port"),
        ("PBEM_BASE_URL", "https://games.example.org/?x=1"),
        ("PBEM_DATABASE_URL", "mysql://me:hunter2@db/pbem"),
        ("PBEM_SMTP_URL", "mail.example.org:25"),
        ("PBEM_SMTP_URL", "smtps://me:hunter2/x@mail.example.org"),
        ("PBEM_SMTP_URL", "smtp://me:hunter2@mail.example.org"),
        ("PBEM_SMPT_URL", "smtp://127.0.0.1"),
        ("PBEM_INBOUND_URL", "pop3://me:hunter2@mail.example.org"),
        ("PBEM_INBOUND_URL", "imaps://mail.example.org"),
        ("PBEM_SECRET_KEY", "hunter2"),
        ("PBEM_HOST_TOKEN", "hunter2 " * 8),
        ("PBEM_LANGUAGE", "klingon"),
        ("PBEM_TIMEZONE", "Prague"),
        ("PBEM_HOST_EMAIL", "me"),
        ("PBEM_MAIL_FROM", "play+games@example.org"),
        ("PBEM_MAIL_FROM", "p" * 25 + "@example.org"),
        ("PBEM_CONFIG", "missing.toml"),
        ("PBEM_COMPONENTS", "missing.toml"),
        ("PBEM_COMPONENTS", __file__),
        ("PBEM_DKIM_KEY", __file__),
        ("PBEM_DATA_DIR", f"{__file__}/data"),
    ],
    ids=lambda each: each[-20:],
)
def test_a_wrong_setting_is_named_in_one_line_with_no_password(on_sqlite, name, value):
    with pytest.raises(BadSetting, match=f"^{name}: [^\n]+$") as wrong:
        assemble(load_settings(on_sqlite | {name: value}))
    assert "hunter2" not in str(wrong.value)


@pytest.mark.slow
def test_the_start_stops_with_that_line(on_sqlite):
    result = pbem(on_sqlite | {"PBEM_SMTP_URL": "smtps://mail.example.org"}, "serve", "--port", 0)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "PBEM_BASE_URL: is required" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_environment_overrides_the_file(tmp_path, encoding):
    text = 'data_dir = "here"\nPBEM_TIMEZONE = "asia/tokyo"\nbase-url = "https://a.example.org"\n'
    text += "mail_from = 'Katedrála, Brno <Play@Example.org>'\n"
    (tmp_path / "pbem.toml").write_text(text, encoding, newline="\r\n")
    environment = {"PBEM_BASE_URL": ' "https://b.example.org/" ', "PBEM_TIMEZONE": ""}
    settings = load_settings({"PBEM_CONFIG": str(tmp_path / "pbem.toml"), **environment})
    assert (settings.data_dir, settings.timezone) == (tmp_path / "here", "Asia/Tokyo")
    assert (settings.base_url, str(settings.mail_from)) == (
        "https://b.example.org",
        '"Katedrála, Brno" <play@example.org>',
    )


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('smtp_ulr = "x"', "did you mean smtp_url"),
        ("language = 1", "quotation marks"),
        ("language = cs", "line 1"),
        ("language = “cs”", "curly quotation mark"),
        ("language\xa0= 'cs'", "non-breaking space"),
    ],
)
def test_mistakes_in_the_file(tmp_path, line, complaint):
    (tmp_path / "pbem.toml").write_text(line + "\n")
    with pytest.raises(BadSetting, match=complaint):
        load_settings({"PBEM_CONFIG": str(tmp_path / "pbem.toml")})


def test_every_line_of_the_example_is_a_good_setting(tmp_path):
    example = (CONFIG / "pbem.example.toml").read_text()
    (tmp_path / "pbem.toml").write_text(re.sub(r"(?m)^# (?=\w+ = )", "", example))
    server = load_settings({"PBEM_CONFIG": str(tmp_path / "pbem.toml")}).smtp_url
    assert (server.user, server.host, server.port) == ("play@example.org", "smtp.example.org", 465)


@pytest.mark.parametrize(("before", "after"), [(0o640, 0o640), (0o644, 0o600), (0o600, 0o600)])
def test_saving_keeps_a_group_that_alone_was_let_in(tmp_path, before, after):
    (file := tmp_path / "pbem.toml").touch()
    file.chmod(before)
    group = 4321 if os.geteuid() == 0 else os.getegid()
    os.chown(file, -1, group)
    SettingsFile(file).save({"language": "cs"})
    assert file.stat().st_mode & 0o777 == after
    assert file.stat().st_gid == (group if after == 0o640 else os.getegid())
