import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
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


PIECES = [*(REVISION + blocks(SEEK, COIN_LEFT)).splitlines(True), "\0", "\r", "\x0c", "</think>", "Sweep: A = nan\n"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_reply_gives_a_draft_or_a_problem(reply):
    try:
        drafts = [Draft().with_files(each.files) for each in read_revision(reply).candidates]
    except UnusableReply as error:
        assert error.problems
    else:
        assert drafts
