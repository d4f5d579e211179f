import pytest
from support.corridor import DUCK, SEEK, policy

from blendsmith.agents.policy.model import Policy
from blendsmith.agents.policy.numbers import read_numbers, write_numbers
from blendsmith.agents.problems import PolicyError


@pytest.fixture
def folder(corridor, tmp_path):
    policy(DUCK + SEEK).save(tmp_path / "my policy")
    return tmp_path / "my policy"


def test_a_policy_saved_on_windows_is_the_same_policy(folder):
    for path in folder.iterdir():
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert Policy.load(folder) == policy(DUCK + SEEK)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("policy.json", b'{"format_version": 2, "game": "corridor", "new": 1}', "newer than this release"),
        ("policy.json", b'{"format_version": 1, "game": "kangaro"}', "Did you mean kangaroo?"),
        ("policy.json", b'{"format_version": 1}', "game: Field required"),
        ("policy.json", b'{"format_version": 1,', "not valid JSON"),
        ("policy.json", b"[]", "valid dictionary"),
        ("rules.pl", "left(X).".encode("utf-16"), "Save it as UTF-8"),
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
