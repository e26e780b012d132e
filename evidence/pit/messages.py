"""The messages between a table and its pit. Each side ignores fields that a later release adds.

These classes' names and docstrings can appear in the pit's OpenAPI schema.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from paigow.common.json_types import JsonObject
from paigow.evidence.log.chain import LoggedEvent

EVENTS_ROUTE = "api/intake/events"
FILES_ROUTE = "api/intake/files"
HEARTBEAT_S = 4.0  # a table with nothing to send still sends a delivery this often

# Limits that both sides hold to.
MAX_EVENTS = 500  # in a delivery
MAX_DELIVERY_MEGABYTES = 16
MAX_FILE_MEGABYTES = 500
MAX_WANTED_FILES = 50  # in a receipt, and reported missing in a delivery
MAX_ORDERS = 20  # in a receipt, and answered in a delivery
_MAX_SENTENCE_CHARS = 300

Seq = Annotated[int, Field(ge=0, le=10**15)]
Word = Annotated[str, Field(max_length=128, pattern=r"^[^\x00]*$")]
Sentence = Annotated[str, Field(max_length=_MAX_SENTENCE_CHARS, pattern=r"^[^\x00]*$")]
OrderKind = Literal["dispute", "close", "correction"]


# A LoggedEvent on the wire, with bounds on each field.
class SentLink(BaseModel):
    seq: Seq
    previous: Word
    time_us: int = Field(ge=-(10**16), le=10**17)
    round: Word
    nth: int = Field(ge=1, le=10**9)
    kind: Word
    body_sha256: Word
    body: str | None
    signature: Word

    def to_event(self) -> LoggedEvent:
        return LoggedEvent(**self.model_dump())


class TableStatus(BaseModel, frozen=True):
    """What a table says of itself. None of it is signed."""

    camera: Word = "starting"
    camera_problem: Sentence | None = None
    store_problem: Sentence | None = None
    dealer: Word = ""
    play: Word = "not_set_up"  # or waiting, showing, paused or checking
    unsure: tuple[Word, ...] = Field(default=(), max_length=16)  # seats, of the round in play
    holds: tuple[Sentence, ...] = Field(default=(), max_length=10)  # doubts that withhold verdicts


class Order(BaseModel):
    """A supervisor's word. The table logs its `id` with it, and so carries it out only once."""

    id: Word
    round: Word
    kind: Word
    login: str | None
    form: JsonObject


# A table's answer to an order, which it has carried out unless it gives a refusal.
class Answer(BaseModel):
    id: Word
    refusal: Sentence | None = None


# What a table sends: its next events, its status, and its answers to the last receipt.
class Delivery(BaseModel):
    version: Literal[1]
    key: Word
    told_seq: Seq | None  # how far the pit last said that its replica goes, if it has
    after_seq: Seq  # there, unless the table's log is now shorter
    after_hash: Word
    own_seq: Seq
    links: list[SentLink] = Field(max_length=MAX_EVENTS)
    head_signature: Word  # of the log up to the last of them
    expiries: list[SentLink] = Field(max_length=MAX_EVENTS)  # that excuse events without a body
    status: TableStatus
    answers: list[Answer] = Field(max_length=MAX_ORDERS)
    missing: list[Seq] = Field(max_length=MAX_WANTED_FILES)  # wanted files that are gone


# The pit's reply to a delivery.
class Receipt(BaseModel):
    seq: Seq  # how far its replica now goes
    # The media events whose files it lacks.
    wanted: list[Seq] = Field(default=[], max_length=MAX_WANTED_FILES)
    orders: list[Order] = Field(default=[], max_length=MAX_ORDERS)


def to_sentence(text: str) -> str:
    """Cut a text short, and blank out what is not printable, so that it is a valid Sentence."""
    return "".join(char if char.isprintable() else " " for char in text[:_MAX_SENTENCE_CHARS])
