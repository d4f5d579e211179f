import json
from pathlib import Path

import pytest
from support.corridor import BRIEF, COIN_LEFT, FIRST_DRAFT, SEEK

FLAGS = ["generate", "--env", "corridor", "--brief", "brief.md", "--rounds", 0, "--workers", 1, "--json"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "  \r\n"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: f"Sure, voil\u00e0:\n\n{text.replace('```prolog', '```').replace('```python', '```py')}\nEnjoy!",
    ],
)
def test_each_prompt_waits_for_its_reply_file_however_that_was_saved(author, corridor, saved):
    Path("brief.md").write_text(BRIEF)
    for reply in FIRST_DRAFT:
        waiting = author(*FLAGS, "--llm", "manual")
        files = json.loads(waiting.stdout)
        assert waiting.exit_code == 3
        assert "Take coins." in Path(files["prompt_file"]).read_text()
        Path(files["reply_file"]).write_bytes(saved(reply).encode())
    assert author(*FLAGS, "--llm", "manual").exit_code == 0
    assert [Path("generated/corridor", name).read_text() for name in ("rules.pl", "valuations.py")] == [SEEK, COIN_LEFT]
    assert "model-written, through manual exchange" in Path("generated/corridor.cassette.json").read_text()


def test_without_a_key_or_a_cassette_auto_says_how_to_get_either(author, corridor):
    Path("brief.md").write_text(BRIEF)
    done = author(*FLAGS)
    assert done.exit_code == 2
    assert all(way in done.stderr for way in ("OPENAI_API_KEY", "--base-url", "--llm manual"))
