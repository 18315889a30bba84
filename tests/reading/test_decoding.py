import pytest
from hypothesis import given, strategies as st

from workbench import InputError
from workbench.reading.decoding import decoded


@given(st.text("ab 01,\n∀≤²ε×é→−名"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_unicode_comes_back_as_it_was(text, encoding):
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["é", "Gödel", "x² × 2 – “a”", "Å,Ä,Ö\n0,1,1\n"])
def test_windows_text(text):
    assert decoded(text.encode("cp1252")) == text


def test_what_is_not_text_is_refused():
    with pytest.raises(InputError, match="not text"):
        decoded(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
