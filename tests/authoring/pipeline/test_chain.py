from pathlib import Path

import pytest
from support.corridor import COIN_LEFT, DUCK, FIRST_DRAFT, SEEK, blocks

from blendsmith.agents.errors import InputError
from blendsmith.agents.policy.model import Policy
from blendsmith.authoring.llm.cassette import Cassette
from blendsmith.authoring.pipeline.jobs import generate
from blendsmith.authoring.pipeline.studio import MAX_REPAIRS, NoUsableReply

CASSETTE = Path("policy.cassette.json")


def test_three_prompts_give_a_policy_and_each_sees_the_earlier_replies(script, job):
    script.replies = [*FIRST_DRAFT]
    generate("corridor", job=job(hints=["Be {{ bold }}."]))
    policy = Policy.load(Path("policy"))
    assert (policy.rules, policy.valuations) == (SEEK, COIN_LEFT)
    assert (policy.meta.hints, policy.meta.tokens.total) == (("Be {{ bold }}.",), 330)
    assert all("Be {{ bold }}." in prompt and "Take coins." in prompt for prompt in script.prompts)
    assert ["Walk to the coin." in prompt for prompt in script.prompts] == [False, True, True]
    assert SEEK in script.prompts[2]


@pytest.mark.parametrize(
    ("step", "reply", "told"),
    [
        (0, "Just walk.", "no code block"),
        (0, blocks(valuations=COIN_LEFT.replace("Coin)", "Coins)")), "Did you mean Coin?"),
        (1, blocks(SEEK.replace("right(", "rigth(")), "Did you mean right?"),
        (2, blocks(valuations=COIN_LEFT.replace("coin.x <", "coin.x -")), "in a real state"),
        (2, blocks(valuations=COIN_LEFT.replace('"It is to the left."', "pass")), "needs a docstring"),
        (2, blocks("left(X) :- coin_left(P, C).\n", COIN_LEFT.replace("player.x", "-9")), "No action rule held"),
    ],
)
def test_a_problem_goes_back_to_the_model(script, job, step, reply, told):
    script.replies = [*FIRST_DRAFT[:step], reply, *FIRST_DRAFT[step:]]
    assert generate("corridor", job=job()).policy.rules == SEEK
    assert told in script.prompts[step + 1].removeprefix(script.prompts[step])


def test_repairs_are_bounded_and_the_replies_are_kept_but_no_policy(script, job):
    script.replies = ["Sorry."] * 10
    with pytest.raises(NoUsableReply, match="no usable reply at the predicates step"):
        generate("corridor", job=job())
    assert [each.reply.text for each in Cassette.load(CASSETTE).exchanges] == ["Sorry."] * (MAX_REPAIRS + 1)
    assert not Path("policy").exists()


def test_an_omitted_skill_is_not_shown_and_its_action_is_refused(script, job):
    script.replies = [FIRST_DRAFT[0], blocks("down(X).\n" + SEEK), *FIRST_DRAFT[1:]]
    assert generate("corridor", ["ducking"], job()).policy.program.actions == ["left", "right"]
    assert len(script.prompts) == 4
    assert not any("duck" in prompt.lower() for prompt in script.prompts)


def test_a_stopped_run_goes_on_without_asking_again(script, job):
    script.replies = FIRST_DRAFT[:2]
    with pytest.raises(KeyboardInterrupt):
        generate("corridor", job=job())
    script.replies = FIRST_DRAFT[2:]
    assert generate("corridor", job=job()).policy.rules == SEEK
    assert len(script.prompts) == 3


def test_the_same_policy_is_a_success_and_an_edited_one_is_never_overwritten_unasked(script, job):
    script.replies = [*FIRST_DRAFT]
    generate("corridor", job=job())
    generate("corridor", job=job())
    Path("policy/rules.pl").write_text(DUCK)
    for llm in ("manual", "replay"):
        with pytest.raises(InputError, match="--force"):
            generate("corridor", job=job(llm=llm))
    assert Path("policy/rules.pl").read_text() == DUCK
    generate("corridor", job=job(force=True))
    assert Path("policy/rules.pl").read_text() == SEEK


def test_another_runs_cassette_is_never_overwritten(script, job):
    script.replies = [*FIRST_DRAFT]
    generate("corridor", job=job())
    before = CASSETTE.read_bytes()
    with pytest.raises(InputError, match=r"hints: none, not \['Hurry.'\]"):
        generate("corridor", job=job(hints=["Hurry."], force=True))
    assert CASSETTE.read_bytes() == before
