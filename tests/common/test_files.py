import stat

import pytest

from paigow.common.errors import InputError
from paigow.common.files import read_text, refuse_existing
from paigow.common.private_files import write_private_file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_read_as_any_editor_saves_it(tmp_path, encoding, line_end):
    path = tmp_path / "names.txt"
    path.write_bytes(f"天{line_end}地{line_end}".encode(encoding))

    assert read_text(path, max_megabytes=1) == "天\n地\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b" \n", "the file is empty"), (b"\xe9", "not UTF-8"), (b"x" * 1_000_001, "over 1 MB")],
    ids=["blank", "latin-1", "large"],
)
def test_unusable_text_is_refused_by_its_files_name(tmp_path, content, cause):
    path = tmp_path / "names.txt"
    path.write_bytes(content)

    with pytest.raises(InputError, match=f"names.txt: .*{cause}"):
        read_text(path, max_megabytes=1)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing", "no such file"), (".", "a folder, not a file"), ("a\0b", "not a file's name")],
)
def test_a_path_to_no_file_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / name, max_megabytes=1)


def test_even_a_broken_link_is_not_written_over(tmp_path):
    out = tmp_path / "out"
    refuse_existing(out)
    out.symlink_to(tmp_path / "missing")

    with pytest.raises(InputError, match="it exists already"):
        refuse_existing(out)


def test_a_private_file_is_replaced_whole_and_is_its_owners_alone(tmp_path):
    path = tmp_path / "home" / "users.json"

    write_private_file(path, "the first, longer text")
    write_private_file(path, "second")

    assert path.read_text() == "second"
    assert list(path.parent.iterdir()) == [path]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700
