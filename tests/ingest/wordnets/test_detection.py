"""Format detection in directories and archives, and the extraction limits."""

import gzip
import io
import tarfile
import zipfile

import pytest

from colexis import ingest
from colexis.errors import FileError, InputError
from colexis.ingest import archives

TAB = "# Test\tfra\t-\tCC0\n13104059-n\tfra:lemma\tarbre\n"
SENSES = {("fra", "arbre", "wn:13104059-n")}


def build_zip(members):
    archive_data = io.BytesIO()
    with zipfile.ZipFile(archive_data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return archive_data.getvalue()


def build_tar(members, links=()):
    archive_data = io.BytesIO()
    with tarfile.open(fileobj=archive_data, mode="w") as archive:
        for name, target in links:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(link)
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content.encode())
            archive.addfile(entry, io.BytesIO(content.encode()))
    return archive_data.getvalue()


def test_zipping_does_not_change_dataset_name(read_sources, write_file):
    file = write_file("wolf/fra.tab", TAB)
    system_files = {"wolf/LICENSE": "", "__MACOSX/wolf/._fra.tab": "\0"}
    directory_zip = write_file("wolf.zip", build_zip({"wolf/fra.tab": TAB, **system_files}))
    file_zip = write_file("download.zip", build_zip({"fra.tab": TAB}))
    assert (
        read_sources(file.parent).dataset.name
        == read_sources(directory_zip).dataset.name
        == "omw-wolf"
    )
    assert read_sources(file).dataset.name == read_sources(file_zip).dataset.name == "fra"


def test_format_is_detected_by_content_and_other_files_are_skipped(
    read_sources, write_file, tmp_path
):
    write_file("data/a/words.csv", build_zip({"inner.bin": gzip.compress(TAB.encode())}))
    write_file(
        "data/a/README.md", "Rows look like this:\n\n13104059-n\tlemma\tarbre\n\nThat is all.\n"
    )
    write_file("data/photo.jpg", b"\xff\xd8\xff\xe0")
    write_file("data/failed.tab", "")
    write_file("data/colexis-project/colexis.json", "{}")
    write_file("data/colexis-project/export.tab", TAB)
    (tmp_path / "data/up").symlink_to(tmp_path / "data")
    (tmp_path / "data/loop").symlink_to(tmp_path / "data/loop")
    result = read_sources(tmp_path / "data")
    assert result.get_senses() == SENSES
    assert result.skipped == {
        "photo.jpg": "not in a format that colexis reads",
        "failed.tab": "an empty file",
        "colexis-project": "a colexis project",
        "loop": "not a regular file",
    }


def test_companion_file_names_apply_only_to_a_detected_format(read_sources, write_file):
    path = write_file("data/index.csv", "language,concept,form\nKu,tree,ka\n")
    assert read_sources(path.parent).get_senses() == {("index-Ku", "ka", "own:tree")}


def test_data_beside_a_cldf_directory_is_listed_as_skipped(read_sources, write_file, tmp_path):
    write_file("data/cldf/forms.csv", "ID,Language_ID,Parameter_ID,Form\n1,ku,tree,ka\n")
    for name in ("raw/source.csv", "setup.py", "field.csv", "omw/fra.tab"):
        write_file(f"data/{name}", TAB)
    assert list(read_sources(tmp_path / "data").skipped) == ["field.csv", "omw"]


def test_path_without_datasets_is_rejected(read_sources, write_file, tmp_path):
    with pytest.raises(FileError, match="no such file"):
        read_sources(tmp_path / "missing")
    with pytest.raises(FileError, match=r"photo\.jpg: this is not in a format"):
        read_sources(write_file("data/photo.jpg", b"\xff\xd8\xff\xe0"))
    with pytest.raises(FileError, match="data: nothing in here"):
        read_sources(tmp_path / "data")
    with pytest.raises(FileError, match=r"nothing to ingest .*1 left out: gap marker"):
        read_sources(write_file("gaps.tab", TAB.replace("arbre", "GAP!")))


def test_two_datasets_never_share_a_name(read_sources, write_file):
    one, copy = write_file("a/fra.tab", TAB), write_file("b/fra.tab", TAB)
    other = write_file("c/fra.tab", TAB.replace("arbre", "bois"))
    assert read_sources(one, copy).skipped == {"fra.tab": f"the same data as {one}"}
    with pytest.raises(FileError, match="would both be the dataset fra"):
        read_sources(one, other)
    with pytest.raises(InputError, match="`name='mine'` requires one dataset"):
        read_sources(one.parent, other.parent, name="mine")
    assert read_sources(other, name="mine").dataset.name == "mine"


def test_error_in_archive_reports_display_path(read_sources, write_file):
    archive_data = write_file("omw.zip", build_zip({"omw/fra/a.tab": TAB + "oops\n"}))
    with pytest.raises(FileError) as error_info:
        read_sources(archive_data)
    assert (error_info.value.path, error_info.value.row) == (str(archive_data / "fra/a.tab"), 3)


@pytest.mark.parametrize("pack", [build_zip, build_tar])
@pytest.mark.parametrize("name", ["../../../out.tab", "a/../../../../out.tab", r"..\out.tab", None])
def test_archive_path_traversal_is_rejected(write_file, tmp_path, pack, name):
    archive_data = write_file("a.bin", pack({name or str(tmp_path / "out.tab"): TAB}))
    with pytest.raises(FileError, match="lies outside the archive"):
        ingest.read_datasets([archive_data], tmp_path / "scratch")
    assert not list(tmp_path.rglob("*out.tab"))


def test_links_in_a_tar_are_neither_read_nor_written_through(read_sources, write_file):
    private = write_file("private/secret.tab", TAB.replace("arbre", "secret"))
    links = [("door", private.parent), ("secret.tab", private)]
    result = read_sources(write_file("a.tar", build_tar({"door/fra.tab": TAB}, links)))
    assert result.get_senses() == SENSES
    assert list(private.parent.iterdir()) == [private]


@pytest.mark.parametrize(
    "archive_data",
    [
        build_zip({"a.tab": TAB})[:-30],
        gzip.compress(TAB.encode())[:-10],
        build_tar({"a.tab": TAB, "b.tab": TAB})[:1024],
        build_tar({"a.tab": TAB, "b.tab": TAB})[:1100],
    ],
    ids=["zip", "gzip", "tar between members", "tar in a header"],
)
def test_truncated_archive_is_rejected(read_sources, write_file, archive_data):
    with pytest.raises(FileError, match="cannot be unpacked"):
        read_sources(write_file("a.bin", archive_data))


@pytest.mark.parametrize("wrap", [bytes, lambda inner: build_zip({"inner.gz": inner})])
def test_decompression_bomb_is_rejected_before_size_limit(write_file, tmp_path, wrap):
    eight_gib = gzip.compress(bytes(2**24)) * 512
    bomb = write_file("bomb", wrap(eight_gib))
    with pytest.raises(FileError, match="more than 200 times its size"):
        ingest.read_datasets([bomb], tmp_path / "scratch")
    written = [file for file in (tmp_path / "scratch").rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in written) <= archives.RATIO_EXEMPT_BYTES
    for file in written:
        file.unlink()


@pytest.mark.parametrize("pack", [build_zip, build_tar])
@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_UNPACKED_BYTES", 2 * len(TAB), "GiB"),
        ("MAX_MEMBERS", 2, "more than 2 files"),
        ("MAX_DIRECTORY_DEPTH", 1, "directories are nested"),
    ],
)
def test_extraction_limits_are_enforced(
    read_sources, write_file, monkeypatch, pack, limit, value, cause
):
    monkeypatch.setattr(archives, limit, value)
    with pytest.raises(FileError, match=cause):
        read_sources(write_file("a.bin", pack({f"fra/{n}.tab": TAB for n in range(3)})))


def test_archive_nesting_over_limit_is_rejected(read_sources, write_file):
    archive_data = TAB.encode()
    for _ in range(archives.MAX_NESTING):
        archive_data = gzip.compress(archive_data)
    assert read_sources(write_file("a.gz", archive_data)).get_senses() == SENSES
    with pytest.raises(FileError, match="archives are nested"):
        read_sources(write_file("b.gz", gzip.compress(archive_data)))
