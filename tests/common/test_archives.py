from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from paigow.common.archives import open_zip
from paigow.common.errors import InputError


def write_zip(path, content, compression=ZIP_DEFLATED):
    with ZipFile(path, "w", compression) as archive:
        archive.writestr("labels.txt", content)
    return path


def test_an_archive_at_the_limit_is_read(tmp_path):
    path = write_zip(tmp_path / "ours.zip", bytes(1_000_000))

    with open_zip(path, max_megabytes=1) as archive:
        assert archive.read("labels.txt") == bytes(1_000_000)


@pytest.mark.parametrize(
    ("size", "compression", "cause"),
    [(1_000_001, ZIP_DEFLATED, "unpacks to over 1 MB"), (1, ZIP_BZIP2, "only plain ZIP")],
)
def test_an_archive_that_may_unpack_too_large_is_refused(tmp_path, size, compression, cause):
    path = write_zip(tmp_path / "ours.zip", bytes(size), compression)

    with pytest.raises(InputError, match=cause), open_zip(path, max_megabytes=1):
        pass


def test_an_archive_that_is_cut_off_is_refused(tmp_path):
    path = write_zip(tmp_path / "ours.zip", b"6-5")
    path.write_bytes(path.read_bytes()[:-10])

    with pytest.raises(InputError, match="not a ZIP file, or cut off"), open_zip(path, 1):
        pass
