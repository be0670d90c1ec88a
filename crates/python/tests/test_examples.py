"""The notebook and the manual's examples run."""

import re

import nbformat
from conftest import REPOSITORY
from nbclient import NotebookClient


def test_the_notebook_plots_a_sweep_and_shows_a_replay():
    notebook = nbformat.read(REPOSITORY / "crates/python/examples/balance.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in data for data in shown)
    assert "Troll" in shown[-1]["text/html"] and "&lt;script" in shown[-1]["text/html"]


def test_the_manuals_examples_run_one_after_another():
    text = (REPOSITORY / "docs/python.md").read_text() + (REPOSITORY / "README.md").read_text()
    examples, names = re.findall(r"^```python\n(.*?)^```", text, re.M | re.S), {}
    assert len(examples) >= 4
    for example in examples:
        exec(example, names)
