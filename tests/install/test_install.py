"""What `cmake --install` gives, and what a build without its packages says."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from runs import at_level, read_csv

ROOT = Path(__file__).resolve().parents[2]


def output_of(*command, **how):
    return subprocess.check_output(command, text=True, **how)


@pytest.fixture(scope="module")
def prefix(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output_of("cmake", "--install", program.parent, "--prefix", folder)
    return folder


def test_the_manuals_program_builds_against_the_installed_library(prefix, example, tmp_path):
    manual = (ROOT / "docs/developing.md").read_text()
    for name, language in (("CMakeLists.txt", "cmake"), ("main.cpp", "cpp")):
        (tmp_path / name).write_text(re.search(f"```{language}\n(.*?)```", manual, re.S)[1])
    output_of("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    output_of("cmake", "--build", "build", cwd=tmp_path)
    shutil.copy(example, tmp_path / "reviews.csv")
    printed = output_of(tmp_path / "build/themes", cwd=tmp_path)
    result = json.loads(output_of(prefix / "bin/conspect", "run", "reviews.csv", "--format", "json", cwd=tmp_path))
    texts = {row["id"]: row["feedback"] for row in read_csv(example)}
    cited = [(theme, quote["sources"][0]["document"]) for theme in at_level(result) for quote in theme["summary"]]
    assert printed == "".join(f"{theme['name']} | {key} | {texts[key]}\n" for theme, key in cited)
    assert len(cited) > 5


@pytest.mark.parametrize(("typed", "expected"), [("summ", "summarize"), ("run --compa", "--compare")])
def test_each_shell_completes_commands_and_options(prefix, typed, expected):
    share, place = prefix / "share", len(typed.split())
    scripts = {
        "bash": f"source {share}/bash-completion/completions/conspect; COMP_WORDS=(conspect {typed});"
        f'COMP_CWORD={place}; _conspect conspect; echo "${{COMPREPLY[@]}}"',
        "zsh": f"compadd() {{ print -l -- ${{(M)@:#$PREFIX*}} }}; words=(conspect {typed}); CURRENT={place + 1};"
        f"PREFIX=$words[-1]; source {share}/zsh/site-functions/_conspect",
        "fish": f"source {share}/fish/vendor_completions.d/conspect.fish; complete -C 'conspect {typed}' | cut -f1",
    }
    environment = {"PATH": f"{prefix / 'bin'}:{os.environ['PATH']}", "HOME": str(prefix)}
    for shell, script in scripts.items():
        assert output_of(shell, "-c", script, env=environment).split() == [expected], shell


def test_a_build_without_a_package_names_them_all(tmp_path):
    command = [
        "cmake",
        "-S",
        ROOT,
        "-B",
        tmp_path,
        "-G",
        "Ninja",
        "-DSKBUILD=2",
        "-DCMAKE_DISABLE_FIND_PACKAGE_CURL=ON",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode != 0 and "Conspect needs CURL" in done.stderr
    assert re.search("apt-get install .*libcurl4-openssl-dev .*libdnnl-dev .*python3-dev", done.stderr)
