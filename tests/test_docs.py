import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from support import corridor

from blendsmith.agents.games import registry
from blendsmith.authoring import ModelOptions

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_policy_in_the_manual_is_valid_and_crosses_the_road(author, tmp_path):
    for name, language in {"policy.json": "json", "rules.pl": "prolog", "valuations.py": "python"}.items():
        (tmp_path / name).write_text(blocks("policies.md", language)[0])
    assert json.loads(author("check", tmp_path, "--json").stdout)["actions"] == ["noop", "up"]
    assert json.loads(author("eval", tmp_path, "--episodes", "1", "--json").stdout)["mean"] > 15


def test_the_python_example_runs_and_prints_only_its_own_lines(tmp_path):
    (tmp_path / "example.py").write_text(blocks("python.md", "python")[0])
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    mean, scores = map(json.loads, done.stdout.splitlines())
    assert (mean > 0, len(scores), done.stderr) == (True, 2, "")


def test_the_page_on_other_environments_runs_and_training_learns_there(author, monkeypatch, tmp_path, capsys):
    declaring, writing, valuations, training = blocks("environments.md", "python")
    (rules,), (meta,), (commands,) = (blocks("environments.md", kind) for kind in ("prolog", "json", "sh"))
    Path("cartpole.py").write_text(declaring)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    monkeypatch.setattr("blendsmith.agents.play.arena.cores", lambda: 1)
    script = corridor.Script()
    monkeypatch.setattr(ModelOptions, "source", lambda *_: script)
    better = corridor.candidate("spin", valuations=valuations.replace("pole.angle", "pole.angle + pole.spin"))
    functions = corridor.blocks(valuations=valuations)
    script.replies = [functions, corridor.blocks(rules), functions, better]

    exec(writing, {})
    assert "ended with a reward of 1" in script.prompts[-1]
    assert "pole.spin" in Path("balance/valuations.py").read_text()

    for name, text in {"policy.json": meta, "rules.pl": rules, "valuations.py": valuations}.items():
        Path("balance", name).write_text(text)
    exec(training, {})
    alone, trained = map(float, capsys.readouterr().out.splitlines()[:2])
    assert trained > 3 * alone

    del sys.modules["cartpole"]
    registry._declared.clear()
    (_, setting), *lines = map(shlex.split, commands.splitlines())
    monkeypatch.setenv(*setting.split("="))
    assert [author(*line[1:]).exit_code for line in lines] == [0] * len(lines)


def test_links_lead_to_files():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text("utf-8"))]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
