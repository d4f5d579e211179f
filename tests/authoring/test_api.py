import re
from pathlib import Path

import pytest
from support.corridor import Script, blocks, candidate
from support.track import BEHIND, TOWARD, policy, track

from blendsmith.agents import InputError
from blendsmith.authoring import Budget, Job, ModelOptions, generate, refine


@pytest.fixture
def script(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    source = Script()
    monkeypatch.setattr(ModelOptions, "source", lambda *_: source)
    return source


def test_keywords_change_the_job(script):
    done = generate("kangaroo", "punching", Job(out="ignored", budget=Budget(1)), out="draft", llm="replay", rounds=0)
    assert (done.folder, len(done.rounds), done.policy.meta.omitted) == (Path("draft"), 1, ("punching",))


def test_a_policy_is_refined_on_rewards_that_are_not_whole(script):
    track()
    policy("left(X).\n").save(Path("given"))
    script.replies = [candidate("both ways", TOWARD, BEHIND.replace(" + SHIFT", ""))]
    done = refine("given", out="better", llm="manual", rounds=1, workers=1)
    assert done.policy.rules == TOWARD
    assert all(0.4 < score <= 0.5 for score in done.rounds[-1].scores)
    assert max(len(repr(done)), len(repr(done.policy))) < 80


@pytest.mark.parametrize(("option", "cause"), [({"hint": "Climb."}, "Did you mean hints"), ({"rounds": -1}, "least 0")])
def test_a_faulty_keyword_is_refused_with_the_cause(option, cause):
    with pytest.raises(InputError, match=cause):
        generate("kangaroo", **option)


def test_a_declared_game_is_described_without_atari_and_without_an_omitted_skill(script):
    setup = track(brief="Reach the flag.\n[sprinting] `right` is fast.", skills={"sprinting": ["right"]})
    script.replies = [blocks(valuations=BEHIND), blocks("left(X) :- behind(R, F).\n")]
    with pytest.raises(KeyboardInterrupt):
        generate(setup, "sprinting", llm="manual", hints="Hurry up.", workers=1)
    prompt = script.prompts[0]
    assert all(text in prompt for text in ("- Reach the flag.", "- Hurry up.", "`x` from 5 to 5.008", "Actions: left."))
    assert not re.findall("atari|pixel|sticky|screen|frame|video|is fast", prompt.lower())
