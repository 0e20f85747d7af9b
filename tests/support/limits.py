"""Runs the program on a disk that is full, or that it may not write."""

import os
import resource
import subprocess

# Root writes anywhere, unless it gives that up.
OBEDIENT = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []


def run_with_room(room, *command, env=None):
    """No file may grow past `room` bytes."""

    def cap():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, env=os.environ | (env or {}))


def run_read_only(folder, *command, env=None):
    """Nothing under `folder` may be written, or is."""

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}

    before = contents()
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    done = subprocess.run([*OBEDIENT, *command], capture_output=True, text=True, env=os.environ | (env or {}))
    subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    assert contents() == before
    return done
