"""Pages are small on the wire, and their length tells no secret."""

import gzip

import pytest

GZIP = {"Accept-Encoding": "gzip, br"}


def test_a_late_turn_page_and_a_press_on_it_take_under_30_kb(site):
    game = site.new_game("Anna", "Boris", "Cyril", "Dana")
    for _ in range(64):
        site.move(game)
    link = next(each for each in site.mail() if each.kind == "turn").link
    for url in (link, f"{link}?move=move+white"):
        answer = site.web.get(url, headers=GZIP)
        assert len(answer.data) < 30_000
        assert b"</html>" in gzip.decompress(answer.data)
    assert "Content-Encoding" not in site.web.get(link).headers


def test_a_file_is_compressed_and_can_still_be_revalidated(site):
    answer = site.web.get("/static/style.css", headers=GZIP)
    with site.web.get("/static/style.css") as plain:
        assert gzip.decompress(answer.data) == plain.data
    again = site.web.get(
        "/static/style.css", headers=GZIP | {"If-None-Match": answer.headers["ETag"]}
    )
    assert again.status_code == 304


def test_the_same_page_varies_in_length(site):
    assert len({len(site.web.get("/how-to-play", headers=GZIP).data) for _ in range(10)}) > 3


@pytest.mark.parametrize(
    ("source", "query", "encoding"),
    [
        ("cross-site", "?text=guess", None),
        ("same-site", "?text=guess", None),
        (None, "?text=guess", None),
        ("cross-site", "", "gzip"),
        ("same-origin", "?text=guess", "gzip"),
    ],
)
def test_another_sites_guess_is_never_compressed_with_a_signed_in_page(
    harness, on_sqlite, source, query, encoding
):
    site = harness(on_sqlite | {"PBEM_BASE_URL": "https://localhost"})
    person = site.table(site.new_game()).seats[0].person
    headers = GZIP | ({"Sec-Fetch-Site": source} if source else {})
    answer = site.browser("Anna").get(f"https://localhost/me/{person}{query}", headers=headers)
    assert (answer.status_code, answer.content_encoding) == (200, encoding)
