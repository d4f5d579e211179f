import pytest
from support.corridor import SPEC

from blendsmith.agents.errors import InputError
from blendsmith.agents.games.registry import GAMES, find_game
from blendsmith.authoring.prompting.briefs import read_facts


@pytest.fixture
def facts(tmp_path):
    def read(text, omitted=()):
        (tmp_path / "brief.md").write_bytes(text.encode())
        return read_facts(SPEC, omitted, tmp_path / "brief.md")

    return read


def test_a_brief_is_read_as_people_type_it(facts):
    text = "\ufeff- Take coins. \r\n\r\n\t* [ Ducking ] Go down.\r\nAvoid rocks."
    assert facts(text) == ("Take coins.", "Go down.", "Avoid rocks.")
    assert facts(text, ["ducking"]) == ("Take coins.", "Avoid rocks.")


@pytest.mark.parametrize(
    ("text", "message"),
    [("a\n[duking] b", ":2: .*Did you mean ducking"), ("You can duck.", r":1: .*Tag it \[ducking\]"), ("", "no facts")],
)
def test_a_faulty_brief_is_refused_with_its_line(facts, text, message):
    with pytest.raises(InputError, match=message):
        facts(text, ["ducking"])


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_a_brief_from_which_its_skills_can_be_taken(game):
    spec = find_game(game)
    whole = set(read_facts(spec, ()))
    assert whole
    assert all(set(read_facts(spec, [skill])) < whole for skill in spec.skills)
