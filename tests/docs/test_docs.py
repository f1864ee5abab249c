"""The manual's commands and examples run, and what it points to exists."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from egoview import Project
from egoview.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    texts = (page.read_text(encoding="utf-8") for page in PAGES)
    return [block for text in texts for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


@pytest.fixture
def desk(tmp_path, sample, monkeypatch):
    """The files that the examples speak of."""
    for source, name in zip(sample, ("tea.mp4", "day2/jam.mp4"), strict=True):
        for file, place in (
            (source, tmp_path / name),
            (source.with_suffix(".csv"), tmp_path / "truth" / Path(name).name),
        ):
            place.parent.mkdir(exist_ok=True)
            shutil.copy(file, place.with_suffix(file.suffix))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_commands_run(desk, capsys):
    lines = [shlex.split(line, comments=True) for block in blocks("sh") for line in block.splitlines()]
    for _, *arguments in (words for words in lines if words[:1] == ["egoview"]):
        with pytest.raises(SystemExit) as stop:
            main(arguments)
        assert stop.value.code == 0, arguments
    assert "Cohen's kappa: 1.000" in capsys.readouterr().out
    assert all((desk / name).exists() for name in ("clusters.csv", "labels.csv", "scores/answers.png"))


def test_the_python_examples_run(desk):
    shutil.copytree(desk / "day2", desk / "monday")
    exec("\n".join(blocks("python")), {})
    assert "stir" in "".join(path.read_text(encoding="utf-8") for path in desk.glob("kitchen*.eaf"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_scripts_exist(page):
    text = page.read_text(encoding="utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    scripts = [ROOT / path for path in re.findall(r"\b((?:packaging|tests)/[\w/.-]+\.\w+)", text)]
    modules = [ROOT / f"{module.replace('.', '/')}.py" for module in re.findall(r"-m (tests\.\w+\.\w+)", text)]
    assert [path for path in links + scripts + modules if not path.exists()] == []


def test_the_listed_methods_exist():
    table = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8").split("further methods")[1].split("\n\n")[0]
    assert [name for name in re.findall(r"`(\w+)`", table) if not hasattr(Project, name)] == ["Project", "with"]
