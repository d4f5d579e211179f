"""A test of the state of the imports runs in a new interpreter."""

import subprocess
import sys
from textwrap import dedent

import pytest
from support.manual import ROOT

from blendsmith.agents.games.atari import foreign

# OCAtari imports these, and its RAM mode never calls them.
WITHOUT_VISION = """
import sys, unittest.mock
sys.modules |= dict.fromkeys(["cv2", "pygame", "skimage", "skimage.morphology"], unittest.mock.MagicMock())
"""
PLAY_EVERY_GAME = """
from blendsmith.agents.games.atari.catalogue import CURATED
from blendsmith.agents.games.registry import Setup, find_game
for game in CURATED:
    env = Setup.choose(game, mods=list(find_game(game).modifications)).make(pixels=True)
    env.reset(seed=0)
    env.step(0)
"""


def run(*parts):
    done = subprocess.run([sys.executable, "-c", "".join(map(dedent, parts))], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_making_a_game_prints_nothing_and_imports_nothing_heavy():
    done = run(
        PLAY_EVERY_GAME,
        """
        import sys, warnings
        loaded = {"cv2", "pygame", "torch", "ocatari", "hackatari"} & sys.modules.keys()
        assert not loaded, loaded
        with warnings.catch_warnings(record=True) as shown:
            warnings.warn("A user's warning")
        assert shown
        """,
    )
    assert (done.stdout, done.stderr) == ("", "")


def test_ocatari_imports_after_our_games_and_agrees_with_the_extractor_at_every_step():
    run(
        WITHOUT_VISION,
        PLAY_EVERY_GAME,
        """
        import numpy as np
        from ocatari.core import OCAtari, detect_objects_ram
        from blendsmith.agents.games.atari.foreign import Extractor

        for name in ("Kangaroo", "Seaquest", "DonkeyKong", "Freeway", "Berzerk"):
            public = OCAtari(f"ALE/{name}-v5", mode="ram", hud=False, obs_mode="ori")
            # Under NumPy 2, its sums of bytes would overflow.
            public.detect_objects = lambda: detect_objects_ram(public.objects, public.get_ram().tolist(), name, False)
            public.reset(seed=0)
            extract, rng, seen = Extractor(name.lower()), np.random.default_rng(0), set()
            for step in range(500):
                ours = {slot: box[:4] for slot, box in extract(public.get_ram().tolist()).items()}
                theirs = {slot: tuple(found.xywh) for slot, found in enumerate(public.objects) if found}
                assert ours == theirs, (name, step, ours, theirs)
                seen.add(tuple(ours.values()))
                public.step(int(rng.integers(public.action_space.n)))
            assert len(seen) > 100, name
        """,
    )


@pytest.mark.parametrize(("found", "said"), [(None, "it is not installed"), ("2.1.0", "2.1.0 is installed")])
def test_without_the_pinned_ocatari_a_command_stops_and_gives_the_manuals_remedy(author, monkeypatch, found, said):
    monkeypatch.setattr(foreign, "installed_version", lambda _: found)
    foreign.require_installed.cache_clear()
    done = author("generate", "--env", "kangaroo", "--llm", "manual", "--out", "mine")
    message = " ".join(done.output.split())
    assert (done.exit_code, said in message, foreign.INSTALL in message) == (1, True, True)
    assert all(foreign.INSTALL in (ROOT / page).read_text("utf-8") for page in ("README.md", "docs/tutorial.md"))
