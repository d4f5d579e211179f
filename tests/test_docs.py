import json
import re
import subprocess
import sys
from pathlib import Path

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


def test_links_lead_to_files():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text("utf-8"))]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
