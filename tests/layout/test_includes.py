"""A folder may use only the folders on the rows above its own, and the public headers no third party's."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROWS = [
    ["base"],
    ["text", "net", "graph"],
    ["input", "neural", "llm"],
    ["embed"],
    ["metrics"],
    ["summary", "judge"],
    ["d2cs"],
    ["themes"],
    ["analysis"],
    ["store", "report"],
    ["pipeline"],
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}
PIPELINE = ["models", "mentions", "question", "project", "jobs"]
# What the command and the Python module may use of src, beside the public headers.
FOR_CLIENTS = {
    "analysis": "labels sampling_json themes",
    "base": "ascii corpus environment files parallel task",
    "input": "batch dates inspect questions table_reader",
    "input/formats": "csv",
    "metrics": "evaluate",
    "pipeline/jobs": "add census_report copies distribution embed evaluate_run fidelity models verify",
    "report": "d2cs_json files findings json json_text masked_study masking matches reconstructed report shares "
    "writing",
    "store": "project",
    "summary/vec2summ": "search_inverter",
    "text": "csv_cells display unicode",
}


def includes(path, opening):
    return re.findall(rf"^#include {opening}(.+?)[\">]", path.read_text(), re.MULTILINE)


def sources(folder):
    found = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".h", ".cpp")]
    assert found
    return found


def test_a_folder_uses_only_those_above_it():
    faults = []
    for path in sources("src"):
        own = path.relative_to(ROOT / "src").parts[0]
        for name in includes(path, '"'):
            other = name.split("/")[0]
            if other not in (own, "conspect") and ROW_OF.get(other, len(ROWS)) >= ROW_OF[own]:
                faults.append(f"{path.relative_to(ROOT)} includes {name}")
    assert faults == []


def test_a_part_of_the_pipeline_uses_only_those_before_it():
    faults = []
    for path in sources("src/pipeline"):
        allowed = PIPELINE[: PIPELINE.index(path.parent.name) + 1]
        for name in includes(path, '"pipeline/'):
            if name.split("/")[0] not in allowed:
                faults.append(f"{path.relative_to(ROOT)} includes pipeline/{name}")
    assert faults == []


def test_the_clients_use_exactly_the_listed_headers_of_src():
    used = {name for path in sources("cli") + sources("python") for name in includes(path, '"')}
    listed = {f"{folder}/{name}.h" for folder, names in FOR_CLIENTS.items() for name in names.split()}
    assert {name for name in used if "/" in name and not name.startswith("conspect/")} == listed


def test_public_headers_need_only_each_other_and_the_standard_library():
    for path in sources("include"):
        assert all(name.startswith("conspect/") for name in includes(path, '"')), path
        assert all(re.fullmatch("[a-z_]+", name) for name in includes(path, "<")), path


def test_the_library_never_prints_or_exits():
    forbidden = re.compile(r"\b(std::c(out|err)|fmt::print|f?printf|f?puts|std::exit|std::abort)( <<|\()")
    assert [path.name for path in sources("src") if forbidden.search(path.read_text())] == []
