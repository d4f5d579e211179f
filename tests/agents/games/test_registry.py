import pytest

from blendsmith.agents.errors import InputError
from blendsmith.agents.games.registry import Setup, find_game


@pytest.mark.parametrize("name", ["donkeykong", "donkey-kong", "Donkey Kong", "DonkeyKong", "ALE/DonkeyKong-v5"])
def test_a_game_is_found_under_its_usual_spellings(name):
    assert find_game(name).name == "donkeykong"


@pytest.mark.parametrize(
    ("attempt", "near"),
    [
        (lambda: find_game("seequest"), "seaquest"),
        (lambda: Setup.choose("seaquest", variant="papr"), "paper"),
        (lambda: Setup.choose("seaquest", mods=["disable_enemy"]), "disable_enemies"),
        (lambda: find_game("seaquest").without(["shoot"]), "shooting"),
    ],
    ids=["game", "variant", "modification", "skill"],
)
def test_an_unknown_name_is_refused_with_the_nearest_known_one(attempt, near):
    with pytest.raises(InputError, match=f"Did you mean {near}"):
        attempt()


def test_a_name_that_is_near_none_is_refused_with_all_of_them():
    with pytest.raises(InputError, match="Choose from: kangaroo, seaquest"):
        find_game("zzz")


def test_the_order_in_which_modifications_are_named_does_not_matter():
    setup = Setup.choose("seaquest", mods=["gravity", "unlimited_oxygen", "gravity"])
    assert setup == Setup.choose("Seaquest", mods=["unlimited_oxygen", "gravity"])
    assert setup.modifications == ("unlimited_oxygen", "gravity")


def test_a_variant_brings_its_modifications():
    setup = Setup.choose("kangaroo", variant="paper")
    assert set(setup.modifications) == set(setup.spec.variants["paper"]) != set()
