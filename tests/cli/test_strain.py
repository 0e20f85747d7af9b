"""An unkind machine gives a result or one clear line, and leaves nothing half-written."""

import json
import os
import random
import resource
import subprocess
import sys

import pytest
from limits import run_read_only, run_with_room
from projects import REPORTS
from runs import LEXICAL, subject, write_texts
from tiny_model import WORDS, TinyModel
from tiny_t5 import write

TEXTS = subject("food") + subject("login")


@pytest.fixture
def table(tmp_path):
    return write_texts(tmp_path / "in.csv", TEXTS)


def contents(folder):
    return {name: (folder / name).read_bytes() for name in REPORTS}


@pytest.mark.parametrize("streams", [">&- 2>&-", "<&- 2>&-", "2>&1 >/dev/null | true", "| true"])
def test_closed_streams_and_pipes_change_no_file(conspect, program, table, tmp_path, streams):
    conspect("run", table, "-o", tmp_path / "usual", *LEXICAL)
    subprocess.run(["sh", "-c", f'"$@" {streams}', "sh", program, "run", table, "-o", tmp_path / "out", *LEXICAL])
    assert contents(tmp_path / "out") == contents(tmp_path / "usual")
    conspect("verify", tmp_path / "out")


@pytest.mark.parametrize(
    "name", [b"caf\xe9", b"two\nlines", b"-x", 'é "%s" {}'.encode(), b"\x1b[31m", b"file:a?mode=ro"]
)
def test_odd_file_names_work_in_the_c_locale(conspect, table, tmp_path, name):
    stem = os.fsdecode(name)
    table.rename(tmp_path / f"{stem}.csv")
    done = conspect("run", *LEXICAL, "--", f"{stem}.csv", cwd=tmp_path, env={"LC_ALL": "C"})
    assert "\x1b" not in done.stdout + done.stderr
    conspect("verify", "--", f"{stem}-conspect", cwd=tmp_path)


def test_a_folder_that_cannot_be_used_is_named(conspect, table, tmp_path):
    done = conspect("run", table, "-o", "/proc/none", "-q", *LEXICAL, check=False)
    assert (done.returncode, done.stderr) == (1, "conspect: cannot use /proc/none: No such file or directory\n")
    done = conspect("run", table, "-o", tmp_path / "out", "-q", *LEXICAL, check=False, env={"TMPDIR": "/proc/none"})
    assert done.returncode == 1 and "TMPDIR" in done.stderr and not (tmp_path / "out").exists()


@pytest.mark.unsanitized
def test_a_cap_on_memory_gives_a_result_or_one_line(program, table, tmp_path):
    statuses = set()
    for megabytes in (160, 260, 320, 2000):
        folder = tmp_path / str(megabytes)
        done = subprocess.run(
            [program, "run", table, "-o", folder, "-q", "--threads", "1"],
            preexec_fn=lambda cap=megabytes << 20: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
            capture_output=True,
            text=True,
        )
        statuses.add(done.returncode)
        if done.returncode != 0:
            assert "memory" in done.stderr and done.stderr.count("\n") == 1
        assert all((folder / name).exists() == (done.returncode == 0) for name in REPORTS)
    assert statuses == {0, 1}


@pytest.mark.unsanitized
def test_a_cap_that_is_met_while_a_large_vocabulary_is_read_leaves_nothing(program, table, tmp_path):
    words = ["run", table, "-o", tmp_path / "out", "-q", "--threads", "1"]
    model = "paraphrase-multilingual-MiniLM-L12-v2"
    for megabytes in range(130, 200, 5):
        command = ["prlimit", f"--as={megabytes << 20}", program, *words]
        done = subprocess.run([*command, "--embedding-model", model], capture_output=True, text=True)
        assert done.returncode == 1 and "memory" in done.stderr and done.stderr.count("\n") == 1, done.stderr
        assert not (tmp_path / "out").exists()


def test_a_read_only_project_can_be_asked_and_not_changed(conspect, program, table, tmp_path):
    disk, batch = tmp_path / "disk", write_texts(tmp_path / "batch.csv", subject("parking"))
    folder = disk / "out"
    conspect("run", table, "-o", folder, *LEXICAL)
    for words in (["verify", folder], ["search", folder, "soup"], ["assign", folder, batch]):
        assert run_read_only(disk, program, *words).stdout == conspect(*words).stdout != ""
    for words in (
        ["add", folder, batch],
        ["edit", folder, "rename", "t1", "Mine"],
        ["assign", folder, batch, "-o", disk / "labelled.csv"],
        ["run", table, "-o", folder, *LEXICAL],
        ["run", table, "-o", disk / "new", *LEXICAL],
    ):
        done = run_read_only(disk, program, *words, "-q")
        assert done.returncode in (1, 2) and str(disk) in done.stderr and done.stderr.count("\n") == 1, done.stderr


@pytest.mark.parametrize("room", [0, 2_000, 20_000, 100_000])
def test_a_first_run_on_a_full_disk_leaves_no_report(conspect, program, table, tmp_path, room):
    words = ["run", table, "-o", tmp_path / "out", "--xlsx", "-q", *LEXICAL]
    done = run_with_room(room, program, *words)
    assert done.returncode == 1 and done.stderr.count("\n") == 1, done.stderr
    assert not [path for path in tmp_path.glob("out/*") if not path.name.startswith("conspect-unfinished.db")]
    conspect(*words)
    conspect("verify", tmp_path / "out")


@pytest.mark.unsanitized
def test_memory_stays_under_its_ceiling_on_200000_texts(program, tmp_path):
    """The ceiling of docs/benchmarks.md: 0.3 GB, and 1 kB for each short text."""
    pick = random.Random(0).choice
    texts = [f"{pick(TEXTS)[:-1]} on visit {number}." for number in range(200_000)]
    command = [program, "run", write_texts(tmp_path / "in.csv", texts), "-o", tmp_path / "out", "-q", "--threads", "2"]
    # A child's peak starts at its parent's size, so a small process stands between.
    measure = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=2)"
    measure += "; print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    kilobytes = int(subprocess.check_output([sys.executable, "-c", measure, *command, *LEXICAL]))
    assert 20_000 < kilobytes < 300_000 + len(texts)


def assert_same_bytes(conspect, table, folder, *options, runs=50):
    def outputs(number):
        conspect("run", table, "-o", folder / str(number), "--threads", 1 + number % 8, *options)
        return contents(folder / str(number))

    first = outputs(0)
    assert all(outputs(number) == first for number in range(1, runs))
    return json.loads(first["result.json"])


def test_fifty_runs_on_many_threads_give_the_same_bytes(conspect, example, tmp_path):
    assert_same_bytes(conspect, example, tmp_path, "--date", "date", "--compare", "rating", *LEXICAL)


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--method", "d2cs", "--summarizer", "tedes", *LEXICAL),
        ("--summarizer", "vec2summ", "--samples", 2, *LEXICAL),
    ],
    ids=["transformer", "d2cs-tedes", "vec2summ"],
)
def test_so_do_the_transformer_and_the_papers_methods(conspect, table, tmp_path, options):
    assert len(assert_same_bytes(conspect, table, tmp_path, *options)["themes"]) >= 2


def test_so_does_the_student_on_one_to_eight_threads(conspect, tmp_path):
    choose = random.Random(0).choices
    texts = [" ".join(choose(WORDS[number % 4 * 10 :][:10], k=800)) for number in range(600)]
    model = write(tmp_path / "model", TinyModel().files())
    table = write_texts(tmp_path / "in.csv", texts)
    result = assert_same_bytes(conspect, table, tmp_path, "--text", "text", "--embedding-model", model, runs=8)
    assert result["method"]["student"] and result["themes"]
