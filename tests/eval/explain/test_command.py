import json
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image
from support.corridor import policy

from blendsmith.agents.training.checkpoint import Checkpoint, Standing
from blendsmith.agents.training.run import BEST_FILE
from blendsmith.eval.explain.video import SIZE


@pytest.fixture(autouse=True)
def mine(author):
    policy().save(Path("mine"))


def test_the_same_command_writes_the_same_page_and_says_what_is_in_it(author):
    done = json.loads(author("explain", "mine", "--out", "new/a.html", "--start", 5, "--json").stdout)
    assert done["files"] == {"new/a.html": Path("new/a.html").stat().st_size}
    assert (done["start"], done["game_over"], len(done["deaths"]), done["completeness_gap"]) == (5, True, 2, None)
    author("explain", "mine", "--out", "b.html", "--start", 5, "--steps", "1e30")
    assert Path("b.html").read_bytes() == Path("new/a.html").read_bytes()
    assert "--start 9 " in author("explain", "mine", "--out", "b.html", "--steps", 9).stdout


def test_a_modification_reaches_the_game(author):
    assert (
        json.loads(author("explain", "mine", "--out", "a.html", "--mod", "no_rocks", "--json").stdout)["deaths"] == []
    )


def test_a_gif_has_a_picture_for_each_step(author, make_run, crosser):
    author("explain", make_run(crosser, neural="pixels").folder, "--video", "a.gif", "--steps", 4)
    with Image.open("a.gif") as gif:
        assert (gif.n_frames, gif.size) == (4, SIZE)
        assert np.array(gif.convert("L"))[:, :400].std() > 10


def test_an_mp4_has_a_picture_for_each_step(author):
    author("explain", "mine", "--video", "a.mp4", "--steps", 5)
    header, *frames = imageio_ffmpeg.read_frames("a.mp4")
    assert (header["codec"], header["size"], len(set(frames))) == ("h264", SIZE, 5)


def test_a_run_whose_best_is_the_rules_says_so_and_last_takes_the_network(author, make_run, ducker):
    folder = make_run(ducker).folder
    Checkpoint(Standing(), {}).save(folder / BEST_FILE)
    best, last = (author("explain", folder, "--out", "a.html", "--json", *flag) for flag in ([], ["--last"]))
    assert "--last" in best.stderr
    assert json.loads(best.stdout)["neural_share"] == 0 < json.loads(last.stdout)["neural_share"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mine", "Give --out"),
        ("missing --out old.html", "no folder or shipped policy"),
        ("mine --out mine/rules.pl", "must end in .html"),
        ("mine --out mine", "is a folder"),
        ("mine --out old.html/a.html", "is a file"),
        ("mine --out old.html --video a.avi", "must end in .gif or .mp4"),
        ("mine --out old.html --steps 0", "at least one step"),
        ("mine --out old.html --start 1k", "has only"),
        ("mine --out old.html --death 3", "no death 3: it has 2"),
        ("mine --out old.html --death 1 --start 4", "not both"),
        ("mine --out old.html --seed 99999999999", "A seed lies"),
        ("mine --out old.html --last", "Only a run"),
    ],
)
def test_bad_input_is_named_and_loses_nothing(author, arguments, message):
    Path("old.html").write_text("mine")
    done = author("explain", *arguments.split())
    assert (done.exit_code, message in done.stderr) == (2, True)
    assert (Path("old.html").read_text(), Path("mine/rules.pl").read_text()) == ("mine", policy().rules)
