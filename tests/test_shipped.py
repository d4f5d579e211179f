import json
import shutil
from pathlib import Path

import pytest

from blendsmith.agents import act, load, load_policy
from blendsmith.agents.policy.library import SHIPPED, shipped_names
from blendsmith.agents.policy.model import PolicyMeta
from blendsmith.authoring import Budget, Job, ModelOptions, generate
from blendsmith.authoring.llm.cassette import Cassette, cassette_beside
from blendsmith.authoring.prompting.briefs import gives_away
from blendsmith.authoring.prompting.drafts import Draft
from blendsmith.authoring.prompting.validation import all_problems

OMITTING = ["donkeykong-omit-jumping", "kangaroo-omit-punching", "seaquest-omit-shooting"]
NAMES = sorted([*OMITTING, "boxing", "breakout", "donkeykong", "kangaroo", "pong", "seaquest"])
AGENTS = ["donkeykong-blend", "kangaroo-blend", "seaquest-blend"]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def cassette(name):
    return Cassette.load(cassette_beside(SHIPPED / name))


def test_these_are_all_the_shipped_policies_and_agents():
    assert shipped_names() == sorted(NAMES + AGENTS)
    assert sum(path.stat().st_size for name in AGENTS for path in (SHIPPED / name).rglob("*")) < 5_000_000


@pytest.mark.parametrize("name", AGENTS)
def test_a_shipped_agent_is_a_blend_that_the_experiment_trained(name):
    assert files(SHIPPED / name).items() <= files(SHIPPED.parent / "results" / f"{name}-0").items()
    run = load(name)
    observation, _ = run.setup.make().reset(seed=0)
    assert 0 < act(run, observation).beta < 0.5


@pytest.mark.parametrize("name", NAMES)
def test_replaying_the_cassette_gives_the_policy_byte_for_byte(author, name):
    game, _, skill = name.partition("-omit-")
    done = author("generate", "--env", game, *["--omit", skill] * bool(skill), "--json")
    assert json.loads(done.stdout)["replayed"]
    assert files(Path("generated", name)) == files(SHIPPED / name)


@pytest.mark.parametrize("name", NAMES)
def test_todays_briefs_and_templates_give_the_recorded_prompts(name, tmp_path):
    recorded = cassette(name)
    copy = Path(shutil.copy(cassette_beside(SHIPPED / name), tmp_path))
    setup, source = recorded.request.setup, ModelOptions("manual", cassette=copy)
    job = Job(tmp_path / name, variant=setup.variant, source=source, budget=Budget(len(recorded.rounds) - 1), workers=1)
    # Any other prompt would wait for a reply.
    generate(setup.game, recorded.request.omitted, job)
    assert Cassette.load(copy) == recorded


@pytest.mark.parametrize("name", NAMES)
def test_it_is_readable_and_was_made_by_a_model_without_hints_within_the_budget(name):
    policy, recorded = load_policy(SHIPPED / name), cassette(name)
    meta = PolicyMeta(format_version=1, game=policy.meta.game, omitted=policy.meta.omitted)
    assert all_problems(Draft(rules=policy.rules, valuations=policy.valuations), meta, None) == []
    assert {each.reply.obtained for each in recorded.exchanges} == {"model-written, through manual exchange"}
    assert (recorded.request.hints, recorded.request.given) == ((), None)
    assert recorded.rounds[-1].cost.steps <= 5_000_000


@pytest.mark.parametrize("name", OMITTING)
def test_the_omitted_skill_appears_in_no_prompt_and_no_rule(name):
    policy, recorded = load_policy(SHIPPED / name), cassette(name)
    (skill,), spec = policy.meta.omitted, policy.meta.spec
    # A model knows these games by heart, and is shown its own earlier text as it wrote it.
    own = ""
    for each in recorded.exchanges:
        lines = [line.lstrip("0123456789 +-") for line in each.prompt.splitlines()]
        assert [line for line in lines if gives_away(spec, skill, line) and line not in own] == []
        own += each.reply.text
    assert not set(policy.program.actions) & set(spec.skills[skill].actions)
    assert gives_away(spec, skill, cassette(spec.name).exchanges[0].prompt)
