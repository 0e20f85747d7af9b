"""Builds dist/conspect-*.whl, with the libraries that it needs inside it, and their licences.

It runs on Debian, whose packages say what each library is and under what terms.
"""

import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Their code is compiled into the module.
HEADER_PACKAGES = ["libcli11-dev", "libeigen3-dev", "libfmt-dev", "libhwy-dev", "nlohmann-json3-dev"]
NOTICE = """This wheel holds code of the packages below, unchanged, from Debian 12. Each has its terms in this folder,
and common-licenses has the texts that they refer to. `apt-get source NAME=VERSION` fetches a package's source. The
shared libraries are separate files in conspect.libs, and may be replaced.

"""


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def run_module(*words: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *words], check=True, stdout=subprocess.DEVNULL)


def package_of(bundled: Path) -> str:
    """A bundled file's name has a hash in it, as in libzip-0a1b2c3d.so.4.0."""
    name = re.sub(r"-[0-9a-f]{8}(?=\.)", "", bundled.name)
    return output_of("dpkg-query", "--search", f"*/{sysconfig.get_config_var('MULTIARCH')}/{name}").split(":")[0]


def add_licences(tree: Path) -> None:
    folder = next(tree.glob("*.dist-info")) / "licenses/bundled"
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    libraries: dict[str, list[str]] = {package: [] for package in HEADER_PACKAGES}
    for library in sorted((tree / "conspect.libs").iterdir()):
        libraries.setdefault(package_of(library), []).append(library.name)
    lines = []
    for package, files in sorted(libraries.items()):
        shutil.copyfile(f"/usr/share/doc/{package}/copyright", folder / f"{package}.txt")
        source = output_of("dpkg-query", "--show", "--showformat=${source:Package}=${source:Version}\n", package)
        lines.append(" ".join([f"{package}.txt", source.split()[0], *files]) + "\n")
    (folder / "README").write_text(NOTICE + "".join(lines))
    for file in metadata.files("nanobind") or []:
        if file.name == "LICENSE":  # its own, and that of the hash map in it
            shutil.copyfile(file.locate(), folder / ("robin-map.txt" if "robin_map" in file.parts else "nanobind.txt"))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run_module("pip", "wheel", "--quiet", "--no-deps", "--no-build-isolation", "-w", scratch / "plain", ROOT)
        run_module("auditwheel", "repair", "-w", scratch / "repaired", next((scratch / "plain").iterdir()))
        run_module("wheel", "unpack", "-d", scratch / "tree", next((scratch / "repaired").iterdir()))
        tree = next((scratch / "tree").iterdir())
        add_licences(tree)
        (ROOT / "dist").mkdir(exist_ok=True)
        for old in (ROOT / "dist").glob("conspect-*.whl"):
            old.unlink()
        run_module("wheel", "pack", "-d", ROOT / "dist", tree)
    print(next((ROOT / "dist").glob("conspect-*.whl")).relative_to(ROOT))


if __name__ == "__main__":
    main()
