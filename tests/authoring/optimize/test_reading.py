import pytest

from blendsmith.agents.errors import InputError
from blendsmith.authoring.optimize.jobshop.reading import read_shop

MACHINES, DURATIONS = [[0, 1, 2], [2, 0, 1]], [[5, 0, 7], [3, 4, 12]]
PAIRS = "2 3\n0 5 1 0 2 7\n2 3 0 4 1 12\n"
HEADER = "Nb of jobs, Nb of Machines, Time seed, Machine seed, Upper bound, Lower bound\n"
TAILLARD = f"{HEADER} 2 3 840612802 398197754 20 19\nTimes\n5 0 7\n3 4 12\nMachines\n1 2 3\n3 1 2\n"
LIBRARY = (
    "This file has 2 instances.\n ++++\n instance one\n ++++\n A 1x1 shop (Table 1, instance 5)\n 1 1\n 0 9\n"
    f" ++++\n\n instance Two\n ++++\n 2x3 shop\n{PAIRS}+++ EOF +++\n"
)


@pytest.fixture
def read(tmp_path):
    def read(text, name=None):
        (tmp_path / "shop").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_shop(tmp_path / "shop", name)

    return read


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (PAIRS, None),
        (f"#+++\n# instance two\n# 2 3\n{PAIRS}", "two"),
        (f"Week 12\n{PAIRS}".replace("2 7", "2 7 # urgent"), None),
        ("2 3\n1 5 2 0 3 7\n3 3 1 4 2 12\n", None),
        (TAILLARD, None),
        ("2 3\n5 0 7\n3 4 12\n1 2 3\n3 1 2\n", None),
        (TAILLARD.replace("12", "13") + TAILLARD, "2"),
        (LIBRARY, "TWO"),
    ],
)
@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \n\n").replace("0 ", "0\t").rstrip(),
    ],
)
def test_every_layout_gives_the_same_shop_however_it_was_saved(read, text, name, saved):
    shop = read(saved(text), name)
    assert (shop.machines.tolist(), shop.durations.tolist()) == (MACHINES, DURATIONS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "shop:1: No line"),
        ("2\n", "shop:1: Expected 2 numbers"),
        ("101 3\n", "shop:1: A shop has 1 to 100 jobs"),
        ("0 3\n", "shop:1: A shop has 1 to 100 jobs"),
        (PAIRS.replace("2 3\n", "3 3\n", 1), "shop:3: .* after 2 of the 3 jobs"),
        (PAIRS + "\n0 1 1 1 2 1\n", "shop:5: There are more rows"),
        (PAIRS.replace(" 12", ""), "shop:3: Expected 6 numbers"),
        (PAIRS.replace("12", "1.5"), "shop:3: '1.5' is not a whole number"),
        (PAIRS.replace("12", "-1"), "shop:3: '-1' is not a whole number"),
        (PAIRS.replace("0 5", "O 5"), "shop:2: 'O' is not a whole number"),
        (PAIRS.replace("12", "9" * 12), "shop:3: The duration .* above the limit"),
        (PAIRS.replace("0 5", "3 5"), "shop:2: There is no machine 3"),
        (PAIRS.replace("1 12", "2 12"), "shop:3: This job visits machine 2 twice"),
        (TAILLARD.replace("Machines\n", ""), "shop:6: The line `Machines` must follow"),
        (TAILLARD.replace("3 4 12\n", ""), "shop:5: The rows of times end here"),
        (TAILLARD.replace("3 1 2", "3 0 2"), "shop:8: There is no machine 0"),
        (LIBRARY, "2 instances. Pick one with --instance: one, two"),
        (LIBRARY.replace("Two", "one"), "shop:10: This is the second instance called one"),
        (f"# caf\u00e9\n{PAIRS}".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_unknown_instance_gets_a_suggestion(read):
    with pytest.raises(InputError, match="Did you mean two"):
        read(LIBRARY, "twoo")
