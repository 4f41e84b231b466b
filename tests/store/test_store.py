import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from verify.store.files import write_together
from verify.store.store import Store

RECORD = {"statement": {"proof": {"b": [1], "a": "η"}, "instance": []}, "printed": {"witness": 1}}


def test_equal_records_give_equal_bytes(tmp_path):
    store = Store(tmp_path)
    store.write("a", RECORD)
    store.write("b", dict(reversed(RECORD.items())))
    assert store.read("a") == RECORD
    assert store.file("a").read_bytes() == store.file("b").read_bytes()


def test_every_id_has_a_safe_file_of_its_own(tmp_path):
    ids = ["a", "A", "../a", "a/b", "..", ".a", "", "nul", "η", "θ", "x" * 500, "x" * 501, "a[1]"]
    files = [Store(tmp_path).file(id) for id in ids]
    assert len({file.name.lower() for file in files}) == len(ids)
    for file in files:
        assert file.parent == tmp_path
        assert file.name.isascii() and len(file.name) < 128 and not file.name.startswith(".")


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe\xfd", b"[]", b'{"format": 2, "statement": {}}', b"[" * 100_000],
    ids=["empty", "binary", "list", "newer", "deep"],
)
def test_a_bad_file_reads_as_missing(tmp_path, content):
    Store(tmp_path).file("a").write_bytes(content)
    assert Store(tmp_path).read("a") == {}


def test_a_full_disk_replaces_no_file_of_a_set(tmp_path, monkeypatch):
    files = [tmp_path / "a", tmp_path / "b"]
    write_together(dict.fromkeys(files, "old"))
    room = [1]

    def fsync(_):
        if not room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        room.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        write_together(dict.fromkeys(files, "new"))
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a": "old", "b": "old"}


def test_two_writers_never_show_half_a_file(tmp_path):
    store = Store(tmp_path / "certificates")
    records = [{"statement": {"proof": [n] * 20_000}} for n in range(2)]

    def write_and_read(record):
        return [store.write("a", record) or store.read("a") in records for _ in range(20)]

    with ThreadPoolExecutor(2) as pool:
        assert all(map(all, pool.map(write_and_read, records)))
    assert list(store.folder.iterdir()) == [store.file("a")]
