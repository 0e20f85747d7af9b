"""The small C++ programs beside this file, which reach parts of the library that the command does not."""

import functools
import json
import subprocess
from typing import Any

from common import ROOT


@functools.cache
def built_probe(name: str) -> str:
    subprocess.run(["cmake", "--build", ROOT / "build", "--target", name], stdout=2, check=True)
    return str(ROOT / "build" / name)


class Probe:
    """A running one that answers each line of JSON with another."""

    def __init__(self, name: str, *arguments: object) -> None:
        command = [built_probe(name), *map(str, arguments)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __enter__(self) -> "Probe":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def ask(self, **request: object) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())
