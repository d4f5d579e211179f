import pytest

from blendsmith.agents.errors import InputError
from blendsmith.agents.files import read_text, read_toml


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_config_is_read_however_it_was_typed_and_saved(tmp_path, encoding):
    path = tmp_path / "my config.toml"
    path.write_text("# caf\u00e9\n\n\tagent = 'logic'  \nseed = 3", encoding, newline="\r\n")
    assert read_toml(path) == {"agent": "logic", "seed": 3}


def test_a_typographic_quote_in_a_config_is_named(tmp_path):
    (tmp_path / "a.toml").write_text("# \u2014\nagent = \u201clogic\u201d", "utf-8")
    with pytest.raises(InputError, match=r"line 2.*Replace the left double quotation mark"):
        read_toml(tmp_path / "a.toml")


@pytest.mark.parametrize("value", ["[" * 5000, "1" * 5000], ids=["deep", "long"])
def test_a_config_that_overwhelms_the_parser_is_bad_input(tmp_path, value):
    (tmp_path / "a.toml").write_text(f"seed = {value}")
    with pytest.raises(InputError, match="not valid TOML"):
        read_toml(tmp_path / "a.toml")


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1)])
def test_text_in_another_encoding_is_refused_at_its_line(tmp_path, encoding, line):
    (tmp_path / "a").write_text("one\ncaf\u00e9\n", encoding)
    with pytest.raises(InputError, match=f"a:{line}: This is not UTF-8"):
        read_text(tmp_path / "a")
