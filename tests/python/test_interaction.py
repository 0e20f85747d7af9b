"""Threads, Ctrl-C, terminals and notebooks."""

import multiprocessing
import os
import pty
import signal
import subprocess
import sys
import threading

import nbclient
import nbformat
from mock_llm import MockLlm

import conspect

# Long enough for a bar to show; the tests stop it or wait for a sign, and never time it.
LONG_JOB = """
import conspect
texts = [f"Parcel {n} came {n % 17} days late, and " + "the box was torn open, " * 20 for n in range(COUNT)]
conspect.embed(texts, thorough=True, threads=1)
"""


def count_themes(texts):
    return len(conspect.analyze(texts, quiet=True).themes)


def test_the_gil_is_released(texts):
    """The server is a thread of this process, and could not answer otherwise."""
    with MockLlm() as llm:
        summary = conspect.summarize(texts, llm=llm.url, llm_model="mock")
    assert llm.calls and "written" in {sentence.kind for sentence in summary}
    assert "[written]" in str(summary)


def test_threads_and_forked_children_get_the_same_answers(texts):
    analysis = conspect.analyze(texts, quiet=True)
    expected, found = analysis.documents["theme_id"].tolist(), []
    threads = [
        threading.Thread(target=lambda: found.append(analysis.assign(texts)["theme_id"].tolist())) for _ in "abc"
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == [expected] * 3
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_themes, [texts]).get(300) == len(analysis.themes)
    assert analysis.verify()


def test_a_terminal_shows_progress_and_ctrl_c_interrupts():
    ours, theirs = pty.openpty()
    script = LONG_JOB.replace("COUNT", "200_000")
    with subprocess.Popen([sys.executable, "-c", script], stderr=theirs, env=os.environ | {"TERM": "xterm"}) as job:
        try:
            os.close(theirs)
            shown = b""
            while b"%" not in shown:
                shown += os.read(ours, 4096)
            job.send_signal(signal.SIGINT)
            while b"KeyboardInterrupt" not in shown:
                shown += os.read(ours, 4096)
            assert job.wait() == -signal.SIGINT and b"100%" not in shown
        finally:
            job.kill()
            os.close(ours)


def test_a_notebook_shows_progress_and_the_report(example, tmp_path):
    cells = [LONG_JOB.replace("COUNT", "200") + "None", f"conspect.analyze({str(example)!r})"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    progress = "".join(output.text for output in notebook.cells[0].outputs)
    assert "%" in progress and "\r" in progress and "\x1b" not in progress
    assert notebook.cells[1].outputs[-1].data["text/html"].startswith("<iframe")
