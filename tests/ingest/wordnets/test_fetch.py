import hashlib
import io
import json
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from colexis import Project
from colexis.errors import ColexisError, FileError, InputError
from colexis.ingest.fetch import (
    RemoteFile,
    download,
    fetch_file,
    load_registry,
    select_remote_files,
)
from colexis.ingest.fetch.checksums import compute_checksum, verify_checksum
from colexis.lexicon.aggregates import NON_COMMERCIAL_SOURCES

CONTENT = b"13104059-n\tfra:lemma\tarbre\n" * 10_000
SHA256 = hashlib.sha256(CONTENT).hexdigest()
REMOTE_FILE = RemoteFile(
    "fra", "omw/fra.tab", "owner/repository", "v1", "fra.tab", SHA256, "", "CC0"
)
FORMS = "ID,Language_ID,Parameter_ID,Form\n1,fin,tree,puu\n2,fin,wood,puu\n"


def build_repository_zip(top="wold-4.1", forms=FORMS):
    """Return a dataset's zip as GitHub serves it."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(f"{top}/cldf/forms.csv", forms)
        archive.writestr(f"{top}/raw/scan.pdf", CONTENT)
    return buffer.getvalue()


class MirrorHandler(BaseHTTPRequestHandler):
    """Serves `server.responses` in order: a status, a body, or (mode, body) for half a body."""

    def do_GET(self):
        self.server.requested_paths.append(self.path)
        response = self.server.responses.pop(0)
        if isinstance(response, int):
            return self.send_error(response)
        mode, body = response if isinstance(response, tuple) else ("complete", response)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body if mode == "complete" else body[: len(body) // 2])
        if mode == "stall":
            self.server.stalled.set()
            self.rfile.read()

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COLEXIS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "sleep", lambda seconds: None)
    return tmp_path / "cache"


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), MirrorHandler) as mirror:
        mirror.responses, mirror.requested_paths, mirror.stalled = [], [], threading.Event()
        mirror.url = f"http://127.0.0.1:{mirror.server_port}/data/"
        threading.Thread(target=mirror.serve_forever, args=[0.01]).start()
        yield mirror
        mirror.shutdown()


def list_files(directory):
    return [
        path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file()
    ]


def test_file_is_cached_and_downloaded_again_if_corrupt(server, cache):
    server.responses = [CONTENT, CONTENT]
    path = fetch_file(REMOTE_FILE, server.url)
    assert fetch_file(REMOTE_FILE, server.url) == path == cache / "omw/fra.tab"
    assert server.requested_paths == ["/data/omw/fra.tab"]
    path.write_bytes(CONTENT[:-1])
    assert fetch_file(REMOTE_FILE, server.url).read_bytes() == CONTENT


def test_server_error_truncation_and_checksum_mismatch_are_retried(server, cache):
    server.responses = [503, ("truncate", CONTENT), CONTENT.upper(), CONTENT]
    assert fetch_file(REMOTE_FILE, server.url).read_bytes() == CONTENT
    assert list_files(cache) == ["omw/fra.tab"]


@pytest.mark.parametrize(
    ("response", "attempts", "cause"),
    [
        (404, 1, "returned HTTP 404"),
        (429, 4, "in 4 attempts"),
        (b"<html>", 4, "fails its checksum"),
    ],
)
def test_failed_download_reports_cause_and_leaves_no_file(server, cache, response, attempts, cause):
    server.responses = [response] * 4
    with pytest.raises(ColexisError, match=cause):
        fetch_file(REMOTE_FILE, server.url)
    assert (len(server.requested_paths), list_files(cache)) == (attempts, [])


def test_download_over_size_limit_is_aborted(server, cache, monkeypatch):
    monkeypatch.setattr(download, "MAX_DOWNLOAD_BYTES", 100_000)
    server.responses = [CONTENT]
    with pytest.raises(ColexisError, match="is larger than"):
        fetch_file(REMOTE_FILE, server.url)
    assert list_files(cache) == []


def test_directory_mirror_is_verified(write_file, tmp_path):
    mirror = tmp_path / "my mirror"
    with pytest.raises(FileError, match=r"lacks this file\. Save https://.*/v1/fra\.tab there"):
        fetch_file(REMOTE_FILE, str(mirror))
    write_file("my mirror/omw/fra.tab", CONTENT + b"\n")
    with pytest.raises(ColexisError, match="fails its checksum"):
        fetch_file(REMOTE_FILE, str(mirror))
    write_file("my mirror/omw/fra.tab", CONTENT)
    assert fetch_file(REMOTE_FILE, mirror.as_uri()).read_bytes() == CONTENT


def test_unwritable_cache_is_reported(write_file, tmp_path):
    write_file("mirror/omw/fra.tab", CONTENT)
    write_file("cache", "a file")
    with pytest.raises(ColexisError, match="set COLEXIS_CACHE"):
        fetch_file(REMOTE_FILE, str(tmp_path / "mirror"))


def test_cldf_checksum_ignores_repacking_but_detects_changed_forms(server, write_file):
    pinned = compute_checksum(write_file("known.zip", build_repository_zip("nel")), is_cldf=True)
    dataset = RemoteFile("nel", "lexibank/nel.zip", "lexibank/nel", "v1", "", pinned, "", "CC0")
    server.responses = [build_repository_zip(forms=FORMS.replace("puu", "pu"))] * 4
    with pytest.raises(ColexisError, match="fails its checksum"):
        fetch_file(dataset, server.url)
    server.responses = [build_repository_zip(forms=FORMS.replace("\n", "\r\n"))]
    with zipfile.ZipFile(fetch_file(dataset, server.url)) as archive:
        assert archive.namelist() == ["nel/cldf/forms.csv"]


def test_names_select_sources_at_their_versions():
    assert [file.path for file in select_remote_files(["OMW"])] == [
        "omw/omw-1.4.zip",
        "omw/extended_omw.zip",
        "omw/wordnet.zip",
    ]
    assert [file.url for file in select_remote_files(["idssegmented", "lexibank2"])] == [
        "https://github.com/lexibank/lexibank-analysed/archive/"
        "edf5f028de7eabdabe0998a4a831e5e7dca79117.zip",
        "https://github.com/intercontinental-dictionary-series/idssegmented/archive/v1.2.zip",
    ]
    default_names = {file.name for file in select_remote_files([])}
    assert default_names & {"ids", "northeuralex", "lexibank2"} == {"ids", "northeuralex"}
    assert all(file.sha256 and file.licence for file in select_remote_files([]))
    assert [f.name for f in select_remote_files(["lexibank", "suntb"]) if "suntb" in f.name] == [
        "suntb"
    ]
    with pytest.raises(InputError, match="Did you mean northeuralex"):
        select_remote_files(["northeurlex"])


def test_non_project_directory_is_rejected_before_download(server, write_file):
    with pytest.raises(InputError, match="other files"):
        Project(write_file("mine/thesis.tex", "").parent).fetch("panlex", mirror=server.url)
    assert server.requested_paths == []


def test_kill_9_during_a_download_leaves_no_file_and_the_next_run_cleans_up(
    server, cache, cli, tmp_path
):
    server.responses = [("stall", build_repository_zip()), build_repository_zip()]
    project = tmp_path / "project"
    arguments = ["fetch", "wold", "--mirror", server.url, "--project", project]
    with subprocess.Popen([sys.executable, "-m", "colexis", *arguments]) as process:
        stalled = server.stalled.wait(120)
        process.kill()
    assert stalled
    assert list_files(cache) and all("/.partial-" in file for file in list_files(cache))
    assert not project.exists()

    process_result = cli(*arguments, "--format", "json")
    assert process_result.returncode == 0, process_result.stderr
    assert "Licence of wold" in process_result.stderr
    assert [row["version"] for row in json.loads(process_result.stdout)] == ["v4.1"]
    assert list_files(cache) == ["lexibank/wold-v4.1.zip"]
    assert Project(project).lexicon.datasets["name"].tolist() == ["wold"]


def test_failed_download_does_not_stop_the_others_and_fails_the_command(server, cli, tmp_path):
    server.responses = [404, build_repository_zip()]
    project = tmp_path / "project"
    process = cli("fetch", "suntb", "wold", "--mirror", server.url, "--project", project)
    assert process.returncode != 0
    assert "1 of 2 files could not be fetched: suntb." in " ".join(process.stderr.split())
    assert "Traceback" not in process.stderr
    assert Project(project).lexicon.datasets["name"].tolist() == ["wold"]


def test_retries_stop_after_two_consecutive_failed_files(server):
    server.responses = [503] * 9 + [CONTENT]
    files = [REMOTE_FILE._replace(path=f"omw/{name}.tab") for name in "abcd"]
    paths, errors = download.fetch_files(files, server.url)
    assert (list(errors), list(paths)) == (files[:3], files[3:])


def test_cldf_checksum_covers_a_zipped_form_table(write_file):
    def compute_for(forms, compression):
        inner, outer = io.BytesIO(), io.BytesIO()
        with zipfile.ZipFile(inner, "w", compression) as archive:
            archive.writestr("forms.csv", forms)
        with zipfile.ZipFile(outer, "w") as archive:
            archive.writestr("top/cldf/forms.csv.zip", inner.getvalue())
        return compute_checksum(write_file("dataset.zip", outer.getvalue()), is_cldf=True)

    pinned = compute_for(FORMS, zipfile.ZIP_STORED)
    assert compute_for(FORMS, zipfile.ZIP_DEFLATED) == pinned
    assert compute_for(FORMS.replace("puu", "pu"), zipfile.ZIP_STORED) != pinned


@pytest.mark.parametrize("name", [*NON_COMMERCIAL_SOURCES, "lexibank2"])
def test_non_commercial_sources_show_their_licence(name):
    [file] = select_remote_files([name])
    assert "CC BY-NC 4.0" in file.licence


def test_registry_pins_the_published_files_and_names_every_source_of_clics(shared):
    assert [
        f.path for f in load_registry() if f.sha256 and not verify_checksum(shared / f.path, f)
    ] == []
    header, *rows = (shared / "clics4/lexibank.tsv").read_text("utf-8").splitlines()
    names = [row.split("\t")[header.split("\t").index("Dataset")] for row in rows]
    assert len(select_remote_files(names)) == len(set(names)) > 100


def test_fetch_ingests_datasets_and_only_downloads_human_scores(shared, cache, tmp_path):
    project = Project(tmp_path / "project")
    fetched = project.fetch("aaleykusunda", "multisimlex", mirror=shared)
    assert sorted(fetched["path"]) == sorted(str(cache / file) for file in list_files(cache))
    assert len(fetched) == 3
    assert project.lexicon.datasets["name"].tolist() == ["aaleykusunda"]
