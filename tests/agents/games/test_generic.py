"""What holds for every game that the generic adapter plays."""

import numpy as np
import pytest
from ale_py import ALEInterface, roms
from gymnasium.utils.env_checker import data_equivalence

from blendsmith.agents.errors import InputError
from blendsmith.agents.games.atari import catalogue, generic
from blendsmith.agents.games.atari.table import ENTRIES
from blendsmith.agents.games.registry import Setup, find_game
from blendsmith.agents.games.spec import stack
from blendsmith.agents.networks.features import ObjectFeatures
from blendsmith.agents.policy.model import Policy, PolicyMeta

ACTIONS = np.random.default_rng(0).integers(18, size=25).repeat(4).tolist()


def policy_over_every_category(spec):
    names = [category.name for category in spec.categories]
    fields = [
        f"any(it.{field} > 0 for it in scene.all({each.name}))" for each in spec.categories for field in each.fields
    ]
    valuations = (
        f"def beside(me: {spec.controlled}, other: {' | '.join(names)}):\n    return other.x >= me.x\n"
        f"def busy(scene: Scene):\n    return {' or '.join([*fields, 'scene.lives > 9'])}\n"
    )
    rules = "right(X) :- beside(P, O).\n0.5 fire(X) :- busy(X).\n"
    return Policy(meta=PolicyMeta(format_version=1, game=spec.name), rules=rules, valuations=valuations)


@pytest.mark.parametrize("game", ENTRIES)
def test_a_game_keeps_the_contract(game, caplog):
    generic._warn_once.cache_clear()
    setup = Setup.choose(game)
    spec, first, second = setup.spec, setup.make(), setup.make()
    first.reset(seed=0)
    alone = [first.step(action) for action in ACTIONS]

    # The first plays on, so the two are in different states.
    second.reset(seed=0)
    for step, (action, expected) in enumerate(zip(ACTIONS, alone, strict=True)):
        if step % 5 == 0:
            assert first.step(17 - action)[0] in first.observation_space
        assert data_equivalence(second.step(action), expected, exact=True)
    assert first.render().shape[1::-1] == spec.size and not caplog.records

    states = stack([observation for observation, *_ in alone])
    rows = states["objects"]
    present = rows[..., 0] == 1
    _, x, y, w, h = rows[present][:, :5].T
    assert not rows[~present].any() and (w > 0).all() and (h > 0).all()
    assert ((x + w / 2 > 0) & (x - w / 2 < spec.size[0]) & (y + h / 2 > 0) & (y - h / 2 < spec.size[1])).all()
    assert rows[..., spec.columns.index("dx") : spec.columns.index("vx")].any()

    in_play = np.array([info["in_play"] for *_, info in alone])
    assert in_play.any() and (in_play == present[:, spec.controlled_slot]).all()
    actions, _ = policy_over_every_category(spec).program.decide(states)
    assert (actions[in_play] == spec.actions.index("right")).all()
    assert np.abs(ObjectFeatures(spec)(states)).max() < 10


@pytest.mark.parametrize("game", ENTRIES)
def test_no_state_of_the_ram_makes_the_reading_fail(game):
    kind, rng = catalogue.find_adapter(game), np.random.default_rng(0)
    adapter = kind(None, rng)
    for ram in rng.integers(256, size=(20, 128)).tolist():
        assert set(adapter.boxes(ram)) <= set(range(len(kind.spec.slot_categories)))


def test_a_failing_extractor_is_reported_once_and_the_game_goes_on(monkeypatch, caplog):
    env = Setup.choose("boxing").make()
    first, _ = env.reset(seed=0)
    generic._warn_once.cache_clear()
    monkeypatch.setattr("blendsmith.agents.games.atari.foreign.Extractor.update", lambda *_: [][0])
    last = [env.step(2)[0] for _ in range(3)][-1]
    assert (last["objects"][:, :3] == first["objects"][:, :3]).all()
    assert len(caplog.records) == 1 and "cannot read some states of boxing (IndexError)" in caplog.text


@pytest.mark.parametrize("game", [game for game, entry in ENTRIES.items() if entry.waiting])
def test_fire_is_pressed_where_a_game_waits_and_the_trace_replays(game):
    env, given, rams, over = Setup.choose(game).make(), [], [], False
    env.reset(seed=0)
    while not over and len(given) < 2_500:
        _, _, over, _, info = env.step(0)
        given.append(info["action"])
        rams.append(env.get_ram())
    assert over and 0 < sum(given) < len(given) / 4

    ale = ALEInterface()
    ale.setInt("random_seed", 0)
    ale.setFloat("repeat_action_probability", 0.25)
    ale.loadROM(str(roms.get_rom_path(env.rom)))
    ale.reset_game()
    steps = given.index(1) + 100
    for action in [0] * env.noops + np.repeat(given[:steps], 4).tolist():
        ale.act(action)
    assert ale.getRAM().tolist() == rams[steps - 1]


@pytest.mark.parametrize(
    ("name", "game"),
    [
        *((name, "spaceinvaders") for name in ("ALE/SpaceInvaders-v5", "space_invaders", "Space Invaders")),
        ("PongNoFrameskip-v4", "pong"),
        ("Ms. Pac-Man", "mspacman"),
        ("Montezuma's Revenge", "montezumarevenge"),
    ],
)
def test_a_game_is_found_under_its_usual_spellings(name, game):
    assert find_game(name).name == game


@pytest.mark.parametrize(
    ("name", "reason"),
    [("Q*bert", "another number of objects"), ("KingKong", "never moves"), ("ALE/Tetris-v5", "does not extract")],
)
def test_any_other_atari_game_is_refused_with_the_reason(name, reason):
    with pytest.raises(InputError, match=f"cannot be played: .*{reason}"):
        find_game(name)


def test_each_of_ocataris_62_games_is_played_or_refused():
    assert len({*catalogue.names(), *catalogue.REFUSED}) == len(catalogue.names()) + len(catalogue.REFUSED) == 62
