import pytest
from support.corridor import SPEC

from blendsmith.agents.errors import InputError
from blendsmith.agents.games.atari.catalogue import CURATED
from blendsmith.agents.games.registry import find_game
from blendsmith.authoring.prompting.briefs import read_brief


@pytest.fixture
def brief(tmp_path):
    def read(text, omitted=(), spec=SPEC):
        (tmp_path / "brief.md").write_bytes(text.encode())
        return read_brief(spec, omitted, tmp_path / "brief.md")

    return read


def test_a_brief_is_read_as_people_type_it(brief):
    text = "\ufeff- Take\xa0coins. \r\n\r\n\t* [ Ducking ] Go down.\r\nAvoid rocks."
    assert brief(text).facts == ("Take coins.", "Go down.", "Avoid rocks.")
    assert brief(text, ["ducking"]).facts == ("Take coins.", "Avoid rocks.")


@pytest.mark.parametrize("bullet", ["", "- ", "\N{BULLET}\t", "12. "])
def test_a_tag_is_found_after_any_bullet_and_covers_the_lines_indented_under_it(brief, bullet):
    text = f"{bullet}[ducking] Go down\n  when a rock comes.\n\n  - It is safe.\n[A link](a) and [1] are text."
    assert brief(text, ["ducking"]).facts == ("[A link](a) and [1] are text.",)


def test_a_brief_defines_skills_of_its_own(brief):
    text = "Move.\n[Shooting] Actions: `*right*fire`, FIRE.\n[shooting] objects: bullet\n[shooting] Pew.\n[lore] 1978."
    read = brief(text, ["shooting"], find_game("spaceinvaders"))
    assert read.facts == ("Move.", "1978.")
    assert read.skills == {"shooting": ("rightfire", "uprightfire", "downrightfire", "fire", "Bullet")}
    assert brief(text, ["lore"], find_game("spaceinvaders")).skills == {"lore": ()}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\n[duking] b", ":2: .*Did you mean ducking"),
        ("You can duck.", r":1: .*Tag it \[ducking\]"),
        ("[ducking] actions: down\n`down` is safe.", r":2: .*Tag it \[ducking\]"),
        ("a\n[ducking] actions: dwn", ":2: .*Did you mean down"),
        ("a\n[ducking] actions:", ":2: Name at least one"),
        ("a\n[ducking] actions: noop", ":2: Unknown action, object or field to hide 'noop'"),
        ("a\n[ducking] objects: Player", ":2: Unknown action, object or field to hide 'Player'"),
        ("", "no facts"),
        ("[ducking] Only this.", "no facts that are not omitted"),
    ],
)
def test_a_faulty_brief_is_refused_with_its_line(brief, text, message):
    with pytest.raises(InputError, match=message):
        brief(text, ["ducking"])


@pytest.mark.parametrize("game", CURATED)
def test_a_games_skills_can_be_taken_from_its_own_brief(game):
    spec = find_game(game)
    whole = read_brief(spec, ())
    assert whole.facts
    for skill in spec.skills:
        rest = read_brief(spec, [skill])
        assert set(rest.facts) < set(whole.facts) and not rest.skills
