"""Model downloads, against mock hubs that the tests start."""

import contextlib
import os
import pty
import signal
import socket
import subprocess
import time

import numpy as np
import pytest
from limits import run_read_only, run_with_room
from mock_hub import COMMIT, WEIGHTS, MockHub, checksum
from runs import write_texts
from tiny_model import TinyModel

MODEL = "owner/tiny"
FILES = TinyModel().files()
HALF = len(FILES[WEIGHTS]) // 2
# An empty variable counts as unset.
UNSET = dict.fromkeys(
    ["HF_TOKEN", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "XDG_CACHE_HOME"]
    + ["http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY"]
    + ["CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"],
    "",
)


@pytest.fixture
def hub():
    with MockHub(dict(FILES)) as server:
        yield server


@pytest.fixture
def environment(hub, tmp_path):
    return UNSET | {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "home"), "HOME": str(tmp_path)}


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "home/hub/models--owner--tiny"


@pytest.fixture
def download(conspect, environment):
    return lambda name=MODEL, check=True, **variables: conspect(
        "models", "download", name, check=check, env=environment | variables
    )


@pytest.fixture
def start_download(program, environment):
    processes = []

    def start(**options):
        command = [program, "models", "download", MODEL]
        processes.append(subprocess.Popen(command, env=os.environ | environment | {"TERM": "xterm"}, **options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def assert_complete(cache):
    assert {name: (cache / "snapshots" / COMMIT / name).read_bytes() for name in FILES} == FILES
    assert sorted(path.name for path in (cache / "blobs").iterdir()) == sorted(
        checksum(*each) for each in FILES.items()
    )


def assert_fails_with_remedy(done, reason):
    assert done.returncode == 1
    for part in (reason, MODEL, "--embedding-model FOLDER", "--embedding-model lexical"):
        assert part in done.stderr


def wait_for_half(cache):
    partial = cache / "blobs" / f"{checksum(WEIGHTS, FILES[WEIGHTS])}.incomplete"
    deadline = time.monotonic() + 30
    while not (partial.exists() and partial.stat().st_size == HALF):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_fills_the_standard_cache(download, hub, cache):
    assert download().stdout == f"{MODEL} is ready\n"
    assert_complete(cache)
    assert (cache / "refs/main").read_text() == COMMIT
    for name, steps in ((WEIGHTS, "../.."), ("1_Pooling/config.json", "../../..")):
        assert os.readlink(cache / "snapshots" / COMMIT / name) == f"{steps}/blobs/{checksum(name, FILES[name])}"
    assert (cache / ".no_exist" / COMMIT / "config_sentence_transformers.json").exists()
    assert f"/resolve/{COMMIT}/" in hub.weight_transfers()[0].target


@pytest.mark.parametrize(
    "variables, folder",
    [
        ({"HF_HUB_CACHE": "~/models"}, "models"),
        ({"HF_HOME": "", "XDG_CACHE_HOME": "~/xdg"}, "xdg/huggingface/hub"),
        ({"HF_HOME": ""}, ".cache/huggingface/hub"),
    ],
)
def test_finds_the_cache_as_hugging_face_does(download, tmp_path, variables, folder):
    download(**variables)
    assert_complete(tmp_path / folder / "models--owner--tiny")


@pytest.mark.parametrize("offline", ["", "1"])
def test_a_warm_run_makes_no_request(conspect, download, hub, environment, tmp_path, offline):
    download()
    hub.requests.clear()
    arguments = ["embed", "-", "-o", tmp_path / "out.npy", "--embedding-model", MODEL]
    conspect(*arguments, stdin=b"w1 w2 w3\nw4 w5 w6\n", env=environment | {"HF_HUB_OFFLINE": offline})
    assert (tmp_path / "out.npy").exists()
    assert hub.requests == []


def test_a_read_only_cache_serves_what_it_has(program, download, environment, tmp_path):
    (tmp_path / "in.txt").write_text("w1 w2 w3\nw4 w5 w6\n")
    (tmp_path / "home").mkdir()
    command = [program, "embed", tmp_path / "in.txt", "-o", tmp_path / "out.npy", "--embedding-model", MODEL, "-q"]
    done = run_read_only(tmp_path / "home", *command, env=environment)
    assert done.returncode == 1 and "Permission denied" in done.stderr and done.stderr.count("\n") == 1
    download()
    assert run_read_only(tmp_path / "home", *command, env=environment).returncode == 0


def test_a_full_disk_stops_a_download_that_can_go_on_later(program, download, environment, cache):
    done = run_with_room(HALF, program, "models", "download", MODEL, "-q", env=environment)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert not (cache / "snapshots" / COMMIT / WEIGHTS).exists()
    download()
    assert_complete(cache)


def test_offline_with_a_cold_cache_says_so(download, hub):
    assert_fails_with_remedy(download(check=False, HF_HUB_OFFLINE="true"), "HF_HUB_OFFLINE")
    assert hub.requests == []


def test_the_default_model_is_pinned_and_listed_without_a_request(conspect, download, hub, environment):
    def english_line():
        return conspect("models", "list", env=environment).stdout.splitlines()[0]

    assert "not downloaded" in english_line()
    assert hub.requests == []
    download("all-MiniLM-L6-v2")
    assert all("/sentence-transformers/all-MiniLM-L6-v2/resolve/1110a243" in each.target for each in hub.requests)
    assert english_line().split()[1] == "downloaded"


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_resumes_a_broken_transfer(download, hub, cache, honours_ranges):
    hub.faults, hub.honours_ranges = ["cut"], honours_ranges
    download()
    assert [each.range for each in hub.weight_transfers()] == [None, f"bytes={HALF}-"]
    assert_complete(cache)


def test_damaged_bytes_never_enter_the_cache(download, hub, cache):
    hub.faults = ["corrupt"] * 4
    assert_fails_with_remedy(download(check=False), "checksum")
    assert not list(cache.glob(f"blobs/{checksum(WEIGHTS, FILES[WEIGHTS])}*"))
    download()
    assert_complete(cache)


def test_ctrl_c_stops_within_a_second_and_the_next_run_resumes(start_download, download, hub, cache):
    hub.faults = ["stall"]
    process = start_download()
    wait_for_half(cache)
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=1) == 130
    assert not os.path.lexists(cache / "snapshots" / COMMIT / WEIGHTS)
    assert not (cache / "blobs" / checksum(WEIGHTS, FILES[WEIGHTS])).exists()
    download()
    assert hub.weight_transfers()[-1].range == f"bytes={HALF}-"
    assert_complete(cache)


def test_two_processes_share_one_transfer(start_download, hub, cache):
    hub.faults = ["stall"]
    first = start_download()
    wait_for_half(cache)
    seen = len(hub.requests)
    second = start_download()
    while len(hub.requests) < seen + 2 and second.poll() is None:
        time.sleep(0.01)
    time.sleep(0.2)
    hub.released.set()
    assert (first.wait(timeout=30), second.wait(timeout=30)) == (0, 0)
    assert len(hub.weight_transfers()) == 1
    assert_complete(cache)


def test_shows_a_bar_on_a_terminal(start_download):
    ours, theirs = pty.openpty()
    process = start_download(stderr=theirs)
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
        while part := terminal.read(4096):
            shown += part
    assert process.wait(timeout=30) == 0
    assert f"%  Downloading {WEIGHTS}" in shown.decode()


def test_tries_a_busy_hub_again(download, hub, cache):
    hub.statuses = [503, 429]
    download()
    assert_complete(cache)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_the_token_never_follows_a_redirect_to_another_host_or_port(download, hub, cache, host):
    with MockHub(FILES) as storage:
        hub.token, hub.weights_host = "secret", f"http://{host}:{storage.server_port}"
        download(HF_TOKEN="secret")
    assert [(each.method, each.authorization) for each in storage.requests] == [("GET", None)]
    assert_complete(cache)


def test_a_private_model_needs_the_token_which_may_be_saved(download, hub, cache, tmp_path):
    hub.token = "secret"
    done = download(check=False, HF_TOKEN="mistaken")
    assert_fails_with_remedy(done, "HF_TOKEN")
    assert "mistaken" not in done.stderr
    (tmp_path / "home").mkdir(exist_ok=True)
    (tmp_path / "home/token").write_text("secret\n")
    download()
    assert_complete(cache)


def test_a_missing_model_is_not_remembered_as_missing(download, hub, cache):
    hub.statuses = [404]
    assert_fails_with_remedy(download(check=False), "HTTP 404")
    download()
    assert_complete(cache)


def test_a_hub_that_does_not_answer_is_named(download):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        assert_fails_with_remedy(download(check=False, HF_ENDPOINT=address), address)


@pytest.mark.parametrize("header, reason", [("ETag", "no checksum"), ("X-Repo-Commit", "no revision")])
def test_a_header_that_is_no_hash_never_becomes_a_path(download, hub, cache, header, reason):
    hub.headers = {header: "../elsewhere"}
    assert_fails_with_remedy(download(check=False), reason)
    assert not cache.exists()


def test_an_unsupported_model_is_refused_before_its_weights_are_fetched(download, hub):
    hub.files["config.json"] = b'{"model_type": "llama"}'
    done = download(check=False)
    assert done.returncode == 2
    assert MODEL in done.stderr and '"llama"' in done.stderr
    assert hub.weight_transfers() == []


@pytest.mark.parametrize("exempt", [False, True])
def test_honours_the_proxy_variables(download, hub, cache, exempt):
    with MockHub(FILES) as proxy:
        download(http_proxy=proxy.url, no_proxy="127.0.0.1" if exempt else "")
    assert (bool(hub.requests), bool(proxy.requests)) == (exempt, not exempt)
    assert_complete(cache)


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=mock"
    command += " -addext subjectAltName=IP:127.0.0.1 -out hub.pem -keyout hub.key"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    subprocess.run(["openssl", "rehash", folder], check=True)
    return folder / "hub.pem", folder / "hub.key"


def test_refuses_an_unknown_certificate(download, certificate):
    with MockHub(FILES, certificate) as secure:
        assert_fails_with_remedy(download(check=False, HF_ENDPOINT=secure.url), "certificate")
    assert secure.requests == []


@pytest.mark.parametrize("variable", ["CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"])
def test_trusts_the_authorities_that_a_variable_names(download, cache, certificate, variable):
    trusted = certificate[0].parent if variable == "SSL_CERT_DIR" else certificate[0]
    with MockHub(FILES, certificate) as secure:
        download(HF_ENDPOINT=secure.url, **{variable: str(trusted)})
    assert_complete(cache)


@pytest.mark.parametrize(
    "text",
    ["the soup at table {} was cold", "Room {} was great. The food was awful. I love the pool. The staff were rude."],
    ids=["to seek brands", "to choose the unit"],
)
def test_a_download_is_announced_whichever_step_needs_the_model(conspect, tmp_path, text):
    model = TinyModel()
    model.tensors["ballast"] = np.zeros(5_000_000)  # a small file is not worth a note
    source = write_texts(tmp_path / "in.csv", [text.format(number) for number in range(40)])
    with MockHub(model.files()) as hub:
        environment = UNSET | {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "home")}
        done = conspect("run", source, "--embedding-model", MODEL, "-o", tmp_path / "out", env=environment)
    assert done.stderr.count(f"Downloading the model {MODEL}") == 1
