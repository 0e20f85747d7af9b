"""Runs clang-tidy on the named sources, on all cores, skipping those that were clean with the same inputs.

Sources that the build compiles as one are checked as one, if all of them are named. A header is checked through a
source that includes it. Clean results are kept in ~/.cache/conspect/tidy, under a hash of the tool, its settings,
the flags and every file that the source includes.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nanobind

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "conspect/tidy"
# Highway would have each of its files parsed once for every instruction set.
EXTRA_FLAGS = ["-DHWY_COMPILE_ONLY_STATIC"]
PYTHON_FLAGS = ["-isystem", nanobind.include_dir(), "-isystem", sysconfig.get_path("include")]


def members_of(unit: Path) -> list[Path]:
    """The sources that CMake joined in `unit`; none for a plain source."""
    return [Path(name).resolve() for name in re.findall(r'^#include "(/.*\.cpp)"', unit.read_text(), re.MULTILINE)]


@functools.cache
def compile_commands() -> dict[Path, list[str]]:
    entries = json.loads((ROOT / "build/compile_commands.json").read_text())
    units = {Path(entry["file"]).resolve(): shlex.split(entry["command"]) for entry in entries}
    return {source: words for unit, words in units.items() for source in [unit, *members_of(unit)]}


def command_for(source: Path) -> list[str]:
    """The compiler and its flags. A source outside the usual build, such as a fuzzer, gets those of the tests."""
    is_python = source.is_relative_to(ROOT / "python")
    stand_in = ROOT / ("cli/main.cpp" if is_python else "tests/support/main.cpp")
    words = compile_commands().get(source) or compile_commands()[stand_in]
    return words[: words.index("-o")] + EXTRA_FLAGS + (PYTHON_FLAGS if is_python else [])


@functools.cache
def included_by(source: Path) -> list[Path]:
    rule = subprocess.run([*command_for(source), "-M", "-MG", source], capture_output=True, text=True, check=False)
    return [source, *map(Path, shlex.split(rule.stdout.replace("\\\n", " "))[2:])]


@functools.cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "missing"


@functools.cache
def tool_version() -> str:
    return subprocess.run(["clang-tidy", "--version"], capture_output=True, text=True, check=True).stdout


def clean_marker(source: Path) -> Path:
    settings = [folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(ROOT)]
    files = [f"{path} {digest(path)}" for path in settings + included_by(source)]
    inputs = "\n".join([tool_version(), *command_for(source), *files]).replace(str(ROOT), "")
    return CACHE / hashlib.sha256(inputs.encode()).hexdigest()


def is_clean(source: Path) -> bool:
    marker = clean_marker(source)
    if marker.exists():
        return True
    command = ["clang-tidy", "--quiet", str(source), "--", *command_for(source)[1:]]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout or done.stderr, end="", flush=True)
        return False
    CACHE.mkdir(parents=True, exist_ok=True)
    marker.touch()
    return True


def sources_for(files: list[Path]) -> list[Path]:
    named = {path for path in files if path.suffix == ".cpp"}
    units = [unit for unit in compile_commands() if (members := members_of(unit)) and named.issuperset(members)]
    sources = units + sorted(named.difference(*map(members_of, units)))
    for header in (path for path in files if path.suffix == ".h"):
        nearest_first = sorted(
            compile_commands(), key=lambda path: (path.stem != header.stem, path.parent != header.parent)
        )
        user = next((source for source in sources + nearest_first if header in included_by(source)), None)
        if user is not None and user not in sources:
            sources.append(user)
    return sources


def main() -> int:
    sources = sources_for([Path(name).resolve() for name in sys.argv[1:]])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(is_clean, sources))) else 1


if __name__ == "__main__":
    sys.exit(main())
