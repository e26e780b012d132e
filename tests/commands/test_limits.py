"""Each stated limit is refused by a process that has too little memory or time to be careless."""

import json
import socket
import struct
import subprocess
import sys
import zipfile
import zlib

import httpx
import numpy as np
import pytest

from paigow.vision.sources.frames import Frame

from cameras import AREAS
from programs import serving
from samples import SAMPLES, copy_of
from stills import table_toml, write_video

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")

_EACH_IN_TURN = """
import json, sys
from paigow.cli import main
for sys.argv[1:] in json.load(sys.stdin):
    try:
        main()
    except SystemExit as ending:
        print(ending.code)
"""


def cap_memory_and_cpu():
    import resource  # here, so that the tests are still collected where they are skipped

    resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
    resource.setrlimit(resource.RLIMIT_CPU, (90, 90))


@pytest.fixture(autouse=True)
def few_threads(monkeypatch):
    """Keep the libraries to one thread, since each one's stack counts as memory."""
    for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        monkeypatch.setenv(name, "1")


def write_oversized_files(folder):
    def write(name, content, size=None):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.truncate(size)

    def zipped(name, members, method=zipfile.ZIP_STORED, said_size=None):
        with zipfile.ZipFile(folder / name, "w", method) as archive:
            for member in members:
                archive.writestr(member, "")
                archive.getinfo(member).file_size = said_size or 0

    for name in ("huge.toml", "listed/labels.jsonl", "huge.json", "long/labels/a.txt"):
        write(name, "", 3 * 10**9)
    png = (SAMPLES / "tile.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", 10_001, 10_000) + png[24:29]
    write("wide.png", png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    sides = struct.pack("<HH", 15_000, 15_000)
    write(
        "wide.gif",
        b"GIF89a" + sides + b"\x80\0\0" + bytes(6) + b",\0\0\0\0" + sides + b"\0\2\2D\1\0;",
    )
    for name in ("long", "many"):
        write(f"{name}/images/a.png", png)
        write(f"{name}/classes.txt", "6-5")
    write("many/labels/a.txt", "0 0.5 0.5 0.1 0.2\n" * 501)
    write("seats.toml", table_toml({str(n): AREAS["east"] for n in range(17)}, "1"))
    start = 'version = 1\nrules = "casino"\nplayers = ["Bo"]\n'
    write("rounds.toml", start + "[[rounds]]\nhands = {}\n" * 2001)
    zipped("crowd.zip", map(str, range(100_001)))
    zipped("bomb.zip", ["manifest.json"], said_size=21 * 10**9)
    zipped("growth.zip", ["a.txt"], said_size=10**9)
    zipped("bzip.zip", ["manifest.json"], zipfile.ZIP_BZIP2)
    write("list.zip", "", 2 * 10**9)
    with (folder / "list.zip").open("ab") as file:
        file.write(struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 9, 9, 2 * 10**9, 0, 0))


def test_files_and_arguments(tmp_path):
    write_oversized_files(tmp_path)
    causes = {
        "rules huge.toml": "over 1 MB",
        "evening huge.toml": "over 1 MB",
        "advise 66 63 52 41 --house-way huge.toml": "over 1 MB",
        "replay wide.png --table huge.toml": "over 1 MB",
        "serve --port 0 --pit huge.toml": "over 1 MB",
        "replay wide.png --table seats.toml": "2 to 16",
        "evening rounds.toml": "2000 items",
        f"advise {'6' * 501}": "over 500 characters",
        "read wide.png": "over 100 megapixels",
        "dataset add own wide.gif": "over 100 megapixels",
        "evaluate listed": "over 64 MB",
        "dataset import own huge.json": "over 200 MB",
        "dataset import own long": "over 1 MB",
        "dataset import own many": "500 tiles",
        "dataset import own crowd.zip": "100,000 files",
        "dataset import own list.zip": "100,000 files",
        "dataset import own bomb.zip": "over 20,000 MB",
        "dataset import own growth.zip": "over 50 times",
        "verify crowd.zip": "100,000 files",
        "verify bomb.zip": "over 2,000 MB",
        "verify bzip.zip": "deflate",
        f"enrol {'wide.png ' * 13}": "2 to 12 pictures",
    }
    lines = json.dumps([line.split() for line in causes])

    result = subprocess.run(
        [sys.executable, "-c", _EACH_IN_TURN],
        input=lines,
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=cap_memory_and_cpu,
    )

    errors = result.stderr.splitlines()
    assert len(errors) == len(causes), result.stderr
    for cause, error in zip(causes.values(), errors, strict=True):
        assert cause in error
    assert [line for line in result.stdout.splitlines() if line.isdecimal()] == ["2"] * len(causes)


def test_uploads(tmp_path):
    copy_of("tile.png", tmp_path)
    frames = [Frame(np.zeros((32, 32, 3), np.uint8), time_s) for time_s in (0, 1, 301, 302)]
    write_video(tmp_path / "long.mp4", frames)
    arguments = "serve", "--home", tmp_path, "--source", "phone", "--phone-port", 0

    with (
        serving(*arguments, preexec_fn=cap_memory_and_cpu) as address,
        httpx.Client(base_url=address, timeout=60, trust_env=False, verify=False) as client,
    ):
        link = httpx.URL(client.get("api/setup").json()["phone"][0]["link"])
        phone = f"https://127.0.0.1:{link.port}/frame"
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {link.fragment}"}
        for route, megabytes in {"api/judge": 1, "api/dataset/pictures": 64, phone: 8}.items():
            body = (bytes(10**6) for _ in range(megabytes + 1))
            assert f"over {megabytes} MB" in client.post(route, content=body, headers=headers).text
        for route in ("read", "uploads?rules=casino"):
            with socket.create_connection(("127.0.0.1", client.base_url.port), 60) as connection:
                start = f"POST /api/{route} HTTP/1.1\r\nHost: localhost\r\n"
                connection.sendall(f"{start}Content-Length: 500000001\r\n\r\n".encode())
                assert b" 413 " in connection.recv(100)
        video = (tmp_path / "long.mp4").read_bytes()
        assert "over 5 minutes" in client.post("api/uploads?rules=casino", content=video).text
