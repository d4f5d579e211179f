import pytest

from blendsmith.agents.errors import InputError
from blendsmith.agents.files import read_text, read_toml


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_is_read_however_it_was_typed_and_saved(tmp_path, encoding):
    path = tmp_path / "my config.toml"
    path.write_text("# caf\u00e9\n\n\tagent\u00a0= \u201clogic\u201d  \nseed = 3", encoding, newline="\r\n")
    assert read_toml(path) == {"agent": "logic", "seed": 3}


@pytest.mark.parametrize("value", ["[" * 5000, "1" * 5000], ids=["deep", "long"])
def test_a_config_that_overwhelms_the_parser_is_bad_input(tmp_path, value):
    (tmp_path / "a.toml").write_text(f"seed = {value}")
    with pytest.raises(InputError, match="not valid TOML"):
        read_toml(tmp_path / "a.toml")


def test_text_in_an_unknown_encoding_is_refused_at_its_line(tmp_path):
    (tmp_path / "a").write_text("one\ncaf\u00e9\n", "cp1252")
    with pytest.raises(InputError, match="a:2: This is not UTF-8"):
        read_text(tmp_path / "a")
