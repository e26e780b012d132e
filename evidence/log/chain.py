"""An event as it is hashed and signed. Changing any of this needs a new format version."""

import hashlib
import json
import re
from datetime import UTC, datetime, timedelta
from io import BufferedReader
from typing import BinaryIO, NamedTuple, cast

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.common.text import normalize_text, quote_text

FORMAT_VERSION = 1
NO_ROUND = ""
DAY_US = 86_400 * 10**6
_EPOCH = datetime.fromtimestamp(0, UTC)


class PendingEvent(NamedTuple):
    """An event that is still to be logged."""

    round: str
    kind: str
    fields: Json
    time_us: int = 0  # if it happened earlier than now


class Head(NamedTuple):
    seq: int
    hash: str

    def __str__(self) -> str:
        return f"{self.seq}:{self.hash}"

    @classmethod
    def parse(cls, text: str) -> "Head":
        if not (
            found := re.fullmatch(
                r"([0-9]{1,18}):([0-9a-f]{64})", "".join(normalize_text(text).split())
            )
        ):
            raise InputError(f"{quote_text(text)} is not a head, as `paigow head` prints it")
        return cls(int(found[1]), found[2])


class LoggedEvent(NamedTuple):
    seq: int
    previous: str  # the hash of the event before
    time_us: int  # by a clock that may be wrong; `seq` gives the order
    round: str
    nth: int  # of its round, so that a gap shows even in an export
    kind: str
    body_sha256: str
    body: str | None
    signature: str

    @property
    def hash(self) -> str:
        return sha256(json.dumps([FORMAT_VERSION, *self[:7]], separators=(",", ":")).encode())

    @property
    def head(self) -> Head:
        """Of a log that ends with it."""
        return Head(self.seq, self.hash)

    @property
    def fields(self) -> Json:
        fields: Json = json.loads(self.body or "{}")
        return fields

    def find_fault(self, key: Ed25519PublicKey) -> str | None:
        if not is_signed(key, f"event {self.hash}", self.signature):
            return "its signature does not fit it"
        if self.body is not None and sha256(self.body.encode()) != self.body_sha256:
            return "its content was changed"
        return None

    def describe(self) -> str:
        kind = quote_text(self.kind).strip('"')
        return (
            f"event {self.seq} ({kind}{f', round {quote_text(self.round)}' if self.round else ''})"
        )


def sign_event(key: Ed25519PrivateKey, after: Head, entry: PendingEvent, nth: int) -> LoggedEvent:
    body = json.dumps(entry.fields, separators=(",", ":"))
    start = after.seq + 1, after.hash, entry.time_us, entry.round, nth, entry.kind
    unsigned = LoggedEvent(*start, sha256(body.encode()), body, "")
    return unsigned._replace(signature=sign_text(key, f"event {unsigned.hash}"))


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_hash(file: BinaryIO) -> str:
    return hashlib.file_digest(cast(BufferedReader, file), "sha256").hexdigest()


def sign_text(key: Ed25519PrivateKey, text: str) -> str:
    return key.sign(f"paigow {text}".encode()).hex()


def is_signed(key: Ed25519PublicKey, text: str, signed: str) -> bool:
    try:
        key.verify(bytes.fromhex(signed), f"paigow {text}".encode())
    except (InvalidSignature, ValueError, TypeError):
        return False
    return bytes.fromhex(signed).hex() == signed


def parse_public_key(text: str) -> Ed25519PublicKey:
    return Ed25519PublicKey.from_public_bytes(bytes.fromhex(text))


def iso_time(time_us: int) -> str:
    return (_EPOCH + timedelta(microseconds=time_us)).isoformat(timespec="milliseconds")
