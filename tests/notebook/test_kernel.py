"""The magics in a real kernel, seen through the messages that a front end gets."""

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

from sciwidgets.testing import ModelServer, failure

WIDGET = "application/vnd.jupyter.widget-view+json"
TIMEOUT = 60


class Kernel:
    def __init__(self):
        self.manager, self.client = start_new_kernel()
        self.messages = []

    def until(self, kind, test=lambda content: True):
        """The content of the first message of this kind that passes the test, past or to come."""
        while True:
            for content in self.seen(kind):
                if test(content):
                    return content
            self._receive()

    def seen(self, kind):
        return [message["content"] for message in self.messages if message["msg_type"] == kind]

    def finish(self, request):
        """The reply to a request, once all its output has come."""
        while not any(self._is_idle_after(message, request) for message in self.messages):
            self._receive()
        # A kernel that was slow to start also answers each of the client's attempts to greet it.
        while (reply := self.client.get_shell_msg(timeout=TIMEOUT))["parent_header"]["msg_id"] != request:
            pass
        return reply["content"]

    def run(self, code):
        return self.finish(self.client.execute(code, stop_on_error=False))

    def value(self, expression):
        reply = self.finish(self.client.execute("", user_expressions={"it": expression}))
        return reply["user_expressions"]["it"]["data"]["text/plain"]

    def progress(self, test):
        def passes(content):
            progress = content["data"].get("state", {}).get("_progress")
            return progress and test(progress)

        return self.until("comm_msg", passes)["data"]["state"]["_progress"]

    def widget(self):
        return self.until("display_data")["data"][WIDGET]["model_id"]

    def tell_widget(self, event):
        content = {"comm_id": self.widget(), "data": {"method": "custom", "content": {"event": event}}}
        self.client.shell_channel.send(self.client.session.msg("comm_msg", content))

    def _receive(self):
        self.messages.append(self.client.get_iopub_msg(timeout=TIMEOUT))

    @staticmethod
    def _is_idle_after(message, request):
        idle = message["content"].get("execution_state") == "idle"
        return idle and message["parent_header"].get("msg_id") == request


@pytest.fixture(scope="module")
def started():
    kernel = Kernel()
    try:
        assert kernel.run("%load_ext sciwidgets")["status"] == "ok"
        yield kernel
    finally:
        kernel.client.stop_channels()
        kernel.manager.shutdown_kernel(now=True)


@pytest.fixture
def kernel(started, tmp_path):
    started.run(f"import os; os.chdir({str(tmp_path)!r})")
    started.messages.clear()
    return started


def test_the_cell_returns_at_once_and_the_summary_replaces_the_widget(kernel, papers, model):
    assert kernel.run(f"%%sci_extract g --from papers {model.options}\nDwarfs only.")["status"] == "ok"
    assert kernel.value("g.done") == "False"

    model.let_through(2)
    progress = kernel.progress(lambda progress: progress["settled"] == len(progress["rows"]) == 2)
    assert progress["total"] == 6
    assert progress["columns"] == ["name", "radius [kpc]", "paper"]
    assert [count["label"] for count in progress["counts"]] == ["rows", "rejections", "failures", "tokens"]

    model.let_through()
    update = kernel.until("update_display_data")
    assert update["transient"] == kernel.until("display_data")["transient"]
    assert set(update["data"]) == {"text/plain", "text/html"}
    assert "6 rows" in update["data"]["text/plain"]
    kernel.until("comm_close", lambda content: content["comm_id"] == kernel.widget())
    assert kernel.value("len(g.result())") == "6"


def test_cancel_reaches_a_waiting_cell(kernel, papers, model):
    request = kernel.client.execute(f"%sci_extract g --from papers {model.options} --concurrency 1 --wait")
    model.let_through(1)
    kernel.progress(lambda progress: progress["settled"] == 1)
    kernel.tell_widget("cancel")
    kernel.progress(lambda progress: progress["stopping"])
    model.let_through()
    assert kernel.finish(request)["status"] == "ok"
    assert kernel.value("g.metrics.outcome, 1 <= len(g.partial()) < 6") == "('cancelled', True)"


@pytest.mark.parametrize("opening", ["", "if True:\n  "], ids=["awaiting", "blocking"])
def test_an_interrupt_cancels_a_waiting_run_and_keeps_its_rows(kernel, papers, model, opening):
    magic = f"%sci_extract g --from papers {model.options} --concurrency 1 --wait"
    request = kernel.client.execute(opening + magic, stop_on_error=False)
    model.let_through(1)
    kernel.progress(lambda progress: progress["settled"] == 1)
    kernel.manager.interrupt_kernel()
    kernel.progress(lambda progress: progress["stopping"])
    model.let_through()
    assert kernel.finish(request)["traceback"] == [
        "The run was interrupted. g.partial() has the rows so far."
    ]
    assert "ancelled" in kernel.seen("update_display_data")[-1]["data"]["text/plain"]
    assert kernel.value("g.metrics.outcome, 1 <= len(g.partial()) < 6") == "('cancelled', True)"


def test_a_failed_run_shows_its_cause_and_stops_the_cells_after_it(kernel, papers):
    with ModelServer(lambda request: failure(401, "Incorrect <b>key</b>")) as server:
        reply = kernel.run(
            f"%sci_extract g --from papers --fields name --model m --base-url {server.url} --wait"
        )
    assert reply["traceback"] == ["The run failed. g.partial() has the rows so far."]
    assert "Incorrect &lt;b&gt;key" in kernel.seen("update_display_data")[-1]["data"]["text/html"]


@pytest.mark.parametrize("wrapper", ["%%time", "%%capture"])
def test_wait_works_under_another_magic(kernel, papers, wrapper):
    reply = kernel.run(f'{wrapper}\n%sci_extract g --from papers --fields "name, radius[kpc]" --wait')
    assert reply["status"] == "ok"
    assert kernel.value("g.metrics.outcome, g.metrics.rows") == "('completed', 6)"


def test_with_no_page_the_output_itself_shows_progress(kernel, papers, model):
    request = kernel.client.execute(f"%sci_extract g --from papers {model.options} --wait", allow_stdin=False)
    model.let_through(2)
    kernel.until("update_display_data", lambda content: "2 of 6 papers" in content["data"]["text/plain"])
    model.let_through()
    assert kernel.finish(request)["status"] == "ok"


@pytest.mark.parametrize(
    ("code", "completed"),
    [
        ("%sci_extract g --fr", "%sci_extract g --from"),
        ("%sci_extract g --api-k", "%sci_extract g --api-key-env"),
        ("%%sci_extract g --from papers\n--fie", "%%sci_extract g --from papers\n--fields"),
        ("%sci_extract g --passages r", "%sci_extract g --passages relevant"),
        ("%sci_config --mod", "%sci_config --model"),
        ("%sci_runs reo", "%sci_runs reopen"),
        ("df.sci.dedu", "df.sci.dedupe"),
        ("df.sci.dedupe().plot3", "df.sci.dedupe().plot3d"),
        ("df.sci.dedupe().flag().completen", "df.sci.dedupe().flag().completeness"),
    ],
)
def test_tab_completes_flags_and_verbs(kernel, code, completed):
    kernel.run("import pandas as pd; df = pd.DataFrame({'name': ['a']})")
    reply = kernel.finish(kernel.client.complete(code))
    assert [code[: reply["cursor_start"]] + match for match in reply["matches"]] == [completed]


def test_asyncio_is_patched_only_when_asked(kernel, papers):
    pasted = "import asyncio; asyncio.run(asyncio.sleep(0))"
    assert kernel.run(pasted)["ename"] == "RuntimeError"
    assert kernel.run(f"%sci_nest\n{pasted}")["status"] == "ok"
    assert kernel.run('%sci_extract g --from papers --fields "name, radius[kpc]" --wait')["status"] == "ok"
    assert kernel.value("g.metrics.rows") == "6"


def test_nbconvert_saves_the_summary_with_or_without_wait(papers):
    magic = '%%sci_extract {} --from papers --fields "name, radius[kpc]"'
    cells = ["%load_ext sciwidgets", magic.format("a --wait"), magic.format("b"), "len(await b)"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, timeout=TIMEOUT, shutdown_kernel="immediate").execute()
    for cell in notebook.cells[1:3]:
        [output] = cell.outputs
        assert set(output.data) == {"text/plain", "text/html"}
        assert "6 rows" in output.data["text/plain"]
    assert notebook.cells[3].outputs[0].data["text/plain"] == "6"
