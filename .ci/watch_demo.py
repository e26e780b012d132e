"""The installed demo gives a verdict without torch, and reaches for no other machine."""

import json
import os
import re
import signal
import subprocess
import sys
import urllib.request
from importlib.util import find_spec
from pathlib import Path

assert not find_spec("torch")

# Traced in the kernel, since a library's own C code would pass Python's audit hooks.
tracing = ["strace", "--follow-forks", "--seccomp-bpf", "--output=calls.txt"]
tracing.append("--trace=bind,connect,sendto,sendmsg,sendmmsg")
command = ["timeout", "300", *tracing, Path(sys.executable).with_name("paigow"), "demo", "--port=0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as demo:
    try:
        address = next(filter(None, (re.search(r"http://\S+", line) for line in demo.stdout)))[0]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert b"table.js" in direct.open(address).read()
        assert b"listen" in direct.open(address + "static/table/table.js").read()
        events = direct.open(address + "api/events?pictures=false")
        told = (json.loads(line[5:]) for line in events if line.startswith(b"data:"))
        assert next(event["outcome"] for event in told if "outcome" in event) != "unsure"
    finally:
        os.killpg(demo.pid, signal.SIGTERM)

calls = [line for line in Path("calls.txt").read_text().splitlines() if "AF_INET" in line]
assert any("bind(" in call for call in calls), "strace saw nothing"
assert [call for call in calls if "bind(" not in call] == [], calls
