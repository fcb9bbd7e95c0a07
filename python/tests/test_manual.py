"""The examples of the manual, and the notebook."""

import doctest
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import grundy

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_examples_print_what_the_manual_says(
    page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest(
        "\n".join([grundy.__doc__ or "", *blocks]), {}, page, page, 0
    )
    assert blocks and not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed


def test_the_notebook_lists_periods_and_draws_a_game_that_has_none(tmp_path: Path) -> None:
    notebook = nbformat.read(ROOT / "examples" / "octal_survey.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any(re.search(r"0\.77 +71 +12", own.get("text/plain", "")) for own in shown)
    assert sum("image/png" in own for own in shown) == 2
