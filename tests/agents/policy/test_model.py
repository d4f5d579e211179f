import numpy as np
import pytest
from support.corridor import DUCK, SEEK, policy

from blendsmith.agents.policy.model import Policy
from blendsmith.agents.policy.numbers import read_numbers, write_numbers
from blendsmith.agents.problems import PolicyError
from blendsmith.eval.samples import sample_states


@pytest.fixture
def folder(corridor, tmp_path):
    policy(DUCK + SEEK).save(tmp_path / "my policy")
    return tmp_path / "my policy"


def test_a_policy_saved_on_windows_is_the_same_policy(folder):
    for path in folder.iterdir():
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert Policy.load(folder) == policy(DUCK + SEEK)


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("    ", "\t").replace(", ", ",\t"),
        lambda text: "\n" + text.replace("\n", "  \n \n"),
    ],
    ids=["tabs", "blanks"],
)
def test_a_retyped_policy_decides_the_same(folder, corridor, retype):
    for path in folder.iterdir():
        path.write_text(retype(path.read_text()), encoding="utf-8")
    states = sample_states(corridor)
    assert np.array_equal(Policy.load(folder).program.decide(states), policy(DUCK + SEEK).program.decide(states))


def test_comments_keep_their_characters_and_line_endings_do_not_count(folder):
    words, plain = "caf\u00e9\u00a0\u2013 \u201cit\u2019s\u201d", Policy.load(folder)
    texts = {"rules": f"% {words}\n{plain.rules}", "valuations": f"# {words}\n{plain.valuations}"}
    given = Policy(meta=plain.meta, **{key: "\ufeff" + text.replace("\n", "\r\n") for key, text in texts.items()})
    given.save(folder)
    assert Policy.load(folder) == given
    assert given.model_dump(exclude={"meta"}) == texts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("policy.json", b'{"format_version": 2, "game": "corridor", "new": 1}', "newer than this release"),
        ("policy.json", b'{"format_version": 1, "game": "kangaro"}', "Did you mean kangaroo?"),
        ("policy.json", b'{"format_version": 1}', "game: Field required"),
        ("policy.json", b'{"format_version": 1,', "not valid JSON"),
        ("policy.json", b"[]", "valid dictionary"),
        ("policy.json", b"[" * 100_000, "nested too deeply"),
        ("policy.json", b'{"format_version": ' + b"1" * 5000 + b"}", "endless number"),
        ("rules.pl", "left(X). % caf\u00e9".encode("cp1252"), "Save it as UTF-8"),
        ("policy.json", "{\u201cgame\u201d: 1}".encode(), "Replace the left double quotation mark"),
        ("rules.pl", "left(X) :\u2013 close(P, R).".encode(), "Replace the en dash"),
        ("valuations.py", "A = ('\u00e9',\u00a01)".encode(), "Replace the no-break space"),
        ("valuations.py", b"#" * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_file_is_named_with_the_cause(folder, name, content, message):
    (folder / name).write_bytes(content)
    with pytest.raises(PolicyError) as raised:
        Policy.load(folder)
    assert [(each.file, message in each.message) for each in raised.value.problems] == [(name, True)]


def test_numbers_are_written_back_with_all_else_untouched():
    rules, valuations = "0.5: up(X). % 0.5\ndown(X).\n", "# caf\u00e9\nA = -2; B = 1.5  # 1.5\nC = A * 2\nD = True\n"
    assert read_numbers(rules, valuations) == {"A": -2, "B": 1.5, "weight@1": 0.5}
    assert write_numbers(rules, valuations, {"A": 30, "B": 0.25, "weight@1": 0.75, "weight@2": 0.1}) == (
        "0.75: up(X). % 0.5\n0.1 down(X).\n",
        "# caf\u00e9\nA = 30; B = 0.25  # 1.5\nC = A * 2\nD = True\n",
    )


def test_constants_that_are_assigned_together_are_tuned_one_by_one():
    assert write_numbers("", "LOW, HIGH = -1, 2\n", {"LOW": 10, "HIGH": 30})[1] == "LOW, HIGH = 10, 30\n"
