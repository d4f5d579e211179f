import pytest
from support.corridor import COIN_LEFT, DUCK, SEEK, blocks

from blendsmith.authoring.prompting.drafts import Draft
from blendsmith.authoring.prompting.replies import Files, UnusableReply, read_files, read_revision

REVISION = f"""The rocks are the trouble.

## Candidate: duck
Base: v3
Sweep: REACH = 8, 12.5
Pursue: yes
```prolog
% Base: v9
{DUCK}```
**Candidate 2: tune**
- **Base:** candidate 1
- Tune: REACH, OTHER

## Notes
Try again.
"""


def test_a_revision_has_candidates_with_options_and_notes():
    revision = read_revision(REVISION)
    duck, tune = revision.candidates
    assert (duck.title, duck.base, duck.sweeps, duck.pursue) == ("duck", "v3", {"REACH": (8, 12.5)}, True)
    assert (tune.title, tune.base, tune.tune, tune.files) == ("tune", "candidate 1", ("REACH", "OTHER"), Files())
    assert revision.notes == "Try again."


def test_a_reply_without_headings_is_one_candidate():
    assert [each.files.rules for each in read_revision(blocks(SEEK)).candidates] == [SEEK]


def test_two_blocks_of_one_language_are_ambiguous():
    with pytest.raises(UnusableReply, match="several prolog"):
        read_files(blocks(SEEK) + blocks(DUCK))


def test_functions_and_constants_replace_their_namesakes_and_unused_ones_go():
    old = Draft(
        rules="up(X) :- f(P), g(P).", valuations="A = 1\nB = 2\ndef f(p):\n    return A\ndef g(p):\n    return B"
    )
    new = old.with_files(Files(rules="up(X) :- f(P). % g", valuations="# Why.\nA = 3\n"))
    assert new.valuations == "# Why.\nA = 3\n\n\ndef f(p):\n    return A\n"


def test_constants_that_are_assigned_together_are_replaced_one_by_one():
    old = Draft(rules="up(X) :- f(P).", valuations="# Why.\nA, B = 1, 2\ndef f(p):\n    return A < B")
    assert old.with_files(Files(valuations="B = 3\n")).valuations.startswith("# Why.\nA = 1\nB = 3\n")


@pytest.mark.parametrize(
    "paste",
    [
        lambda text: f"Here it is:\n```markdown\n{text}```\nEnjoy!",
        lambda text: f"````\n{text}````",
    ],
    ids=["fenced", "fenced with four"],
)
def test_a_pasted_revision_has_the_same_candidates(paste):
    def gist(reply):
        return [(each.title, each.base, each.sweeps, each.files.valuations) for each in read_revision(reply).candidates]

    reply = REVISION.replace("Pursue: yes\n", blocks(valuations=COIN_LEFT))
    assert gist(paste(reply)) == gist(reply)


def test_code_that_was_copied_without_its_fences_is_read_and_prose_is_not():
    assert read_files(SEEK) == Files(rules=SEEK)
    assert read_files(COIN_LEFT) == Files(valuations=COIN_LEFT)
    assert read_files(f"I would write:\n{SEEK}") == read_files(f"I would write:\n{COIN_LEFT}") == Files()


@pytest.mark.parametrize("reply", ["x" * 1_000_001, "```python\n" * 101], ids=["long", "many blocks"])
def test_a_reply_past_the_limits_is_refused(reply):
    with pytest.raises(UnusableReply, match="over the limit"):
        read_files(reply)
