"""A pit on this machine, tables that forward to it, and a link between them that can be cut."""

import socket
import time
from contextlib import closing, contextmanager, suppress
from threading import Event, Thread

import httpx

from paigow.api.http.listener import Server, build_config, listen
from paigow.api.pit.app import create_pit_app
from paigow.evidence.log.database import Database
from paigow.evidence.pit.files import LogReplica
from paigow.evidence.pit.roster import add_table
from paigow.evidence.pit.uplink.forwarder import Forwarder
from paigow.evidence.pit.uplink.pass_file import PitPass
from paigow.evidence.rounds import disputes
from paigow.evidence.rounds.change_forms import Correction, Signed


def wait_until(look, seconds=90):
    deadline_s = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline_s, "it never happened"
        time.sleep(0.02)
    return found


def pit_server(database, users=None):
    return Server(build_config(create_pit_app(database, users, Event()), None))


def serve_pit_until_killed(url, port):
    pit_server(Database(url, skip_ping=True)).run([listen("127.0.0.1", port)])


class Pit:
    def __init__(self, database, address):
        self.database, self.address = database, address
        self.client = httpx.Client(base_url=f"{address}api/", timeout=60, trust_env=False)

    def admit(self, name, **more):
        """The table's pass, and the pit's copy of its log."""
        number = add_table(self.database, name, (tokens := []).append, **more)
        return PitPass(self.address, tokens[0]), LogReplica(self.database, number)

    def get(self, route, **query):
        return self.client.get(route, params=query).raise_for_status().json()

    def alerts(self):
        return [(each["table"], each["kind"]) for each in self.get("tables")["alerts"]]


@contextmanager
def running_pit(database, users=None):
    server = pit_server(database, users)
    with listen("127.0.0.1", 0) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        (thread := Thread(target=server.run, args=([listener],), daemon=True)).start()
        try:
            yield Pit(database, address)
        finally:
            server.should_exit = True
            thread.join()


def forwarding(evening, pit_pass):
    def obey(order):
        form = (Correction if order.kind == "correction" else Signed).model_validate(order.form)
        signed = form.attribution(order.login) | {"order": order.id}
        if order.kind == "correction":
            change, desk = form.change.apply, evening.session
            disputes.correct_round(
                evening.recorder, desk, order.round, change, signed, seen_seq=form.seen
            )
        else:
            disputes.open_dispute(evening.store, order.round, signed)

    return closing(Forwarder(evening.store, pit_pass, obey))


def all_events(log):
    return sorted(log.fetch(log.select_events()))


def is_caught_up(copy, store):
    if copy.head() != store.last_head:
        return False
    return "wanted" not in copy.file_states(all_events(copy)).values()


def send_all(evening, pit_pass, copy):
    with forwarding(evening.wait_for_media(), pit_pass):
        wait_until(lambda: is_caught_up(copy, evening.store))


class FlakyProxy:
    """Passes connections on to a port. It can drop them all, or lose what comes back."""

    def __init__(self, port):
        self.is_up, self.loses_answers = True, False
        self._port, self._open = port, set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}/"
        Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_up = False
        for end in self._open.copy():
            self._drop(end)

    def close(self):
        self.cut()
        self._drop(self._listener)

    def _drop(self, end):
        self._open.discard(end)
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
        end.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.socket()
                self._open |= {near, far}
                if self.is_up:
                    far.connect_ex(("127.0.0.1", self._port))
                for ends in ((near, far, False), (far, near, True)):
                    Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target, is_answer):
        with suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while (data := source.recv(1 << 16)) and not (is_answer and self.loses_answers):
                target.sendall(data)
        self._drop(source)
        self._drop(target)
