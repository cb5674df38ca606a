import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from pbem.mail.reading.html_text import HtmlText
from pbem.mail.reading.marks import FOOT_MARK, TOP_MARK, defuse, split_at_marks

BITS = [TOP_MARK, FOOT_MARK, "::.", ":.::", ".", ":", "\\", "\u200b", "é", "<b>", "：", "．", " "]


@given(st.lists(st.sampled_from(BITS)).map("".join))
def test_no_conversion_brings_a_mark_out_of_defused_text(text):
    safe = defuse(text)
    ascii_only = unicodedata.normalize("NFKD", safe).encode("ascii", "ignore").decode()
    for form in (safe, HtmlText(safe).text, ascii_only):
        assert split_at_marks(form) == [form]


def test_ordinary_text_and_markup_are_left_alone():
    text = '<a style="margin:.5em;color:red" href="https://example.org:8/a.b">At 18:00: wait...</a>'
    assert defuse(text) == text
