"""Each test runs in a new interpreter, because what it checks is the state of the imports."""

import subprocess
import sys
from textwrap import dedent

# OpenCV needs libGL, which a server may lack, and OCAtari's RAM mode never calls it.
WITHOUT_OPENCV = "import sys, unittest.mock; sys.modules['cv2'] = unittest.mock.MagicMock()\n"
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
        WITHOUT_OPENCV,
        PLAY_EVERY_GAME,
        """
        import numpy as np
        from ocatari.core import OCAtari
        from blendsmith.agents.games.atari.foreign import Extractor

        for name in ("Kangaroo", "Seaquest", "DonkeyKong", "Freeway", "Berzerk"):
            public = OCAtari(f"ALE/{name}-v5", mode="ram", hud=False, obs_mode="ori")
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
