"""The examples in the docstrings of public names run, in an empty folder."""

import doctest
import inspect

import pytest

import tilewright
from tilewright import boards, jigsaw, testing


def documented():
    for module in tilewright, jigsaw, jigsaw.reference, boards, boards.reference, testing:
        for name in module.__all__:
            yield pytest.param(module, name, id=f"{module.__name__}.{name}")


def examples(item):
    """Those of a function, or of a class and its public members."""
    members = inspect.getmembers(item) if inspect.isclass(item) else []
    for each in item, *(member for name, member in members if not name.startswith("_")):
        if ">>>" in (text := inspect.getdoc(each) or ""):
            yield text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("module", "name"), list(documented()))
def test_the_examples_print_what_they_show(module, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    item, report = getattr(module, name), []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for text in examples(item):
        test = doctest.DocTestParser().get_doctest(text, {"jigsaw": jigsaw, "boards": boards}, name, None, None)
        runner.run(test, out=report.append)
    assert not runner.failures, "".join(report)
    assert runner.tries or inspect.ismodule(item), "it has no example"
