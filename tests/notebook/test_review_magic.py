import pytest
from IPython.core.error import UsageError
from IPython.utils.capture import capture_output

import sciwidgets as sw


def shown(shell, line):
    with capture_output() as captured:
        shell.run_line_magic("sci_review", line)
    return captured.outputs[-1].data["text/plain"] if captured.outputs else captured.stdout


def test_the_magic_opens_a_run_of_the_notebook_or_of_the_workspace(shell, papers):
    run = sw.extract(papers, "name, radius[kpc]")
    run.wait()
    run.accept("Wren 2", "radius")
    assert shown(shell, "--workspace sciwidgets.db") == "Review: 1 accepted. Doubtful values to check: 0."
    shell.user_ns["wrens"] = run
    assert (
        shown(shell, "")
        == shown(shell, "wrens")
        == shown(shell, "$wrens")
        == "Review: 1 accepted. Doubtful values to check: 0."
    )
    assert "Audit of 4 random values of 6" in shown(shell, "wrens --audit {2 + 2}")
    assert "example: %sci_review" in shown(shell, "--help")
    for line in ("crows", "a b", "{[]}", "wrens --audit none", "wrens --adit 3", "--workspace none.db"):
        with pytest.raises(UsageError, match=r"\A.+\Z"):
            shown(shell, line)
