"""What a table and its pit say to each other. Each ignores fields that a later release adds."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from paigow.common.json_types import Json
from paigow.evidence.log.chain import LoggedEvent

EVENTS_ROUTE, FILES_ROUTE = "api/intake/events", "api/intake/files"
MAX_EVENTS, MAX_DELIVERY_MEGABYTES, MAX_FILE_MEGABYTES = 500, 16, 500
MAX_WANTED_FILES, MAX_ORDERS = 50, 20
HEARTBEAT_S = 4.0
_LONGEST_TEXT = 300

Seq = Annotated[int, Field(ge=0, le=10**15)]
Word = Annotated[str, Field(max_length=128, pattern=r"^[^\x00]*$")]
Sentence = Annotated[str, Field(max_length=_LONGEST_TEXT, pattern=r"^[^\x00]*$")]
OrderKind = Literal["dispute", "close", "correction"]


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
    holds: tuple[Sentence, ...] = Field(
        default=(), max_length=10
    )  # doubts that withhold its verdicts


class Order(BaseModel):
    """A supervisor's word. The table logs its `id` with it, and so carries it out only once."""

    id: Word
    round: Word
    kind: Word
    login: str | None
    form: Json


class Answer(BaseModel):
    id: Word
    refusal: Sentence | None = None


class Delivery(BaseModel):
    version: Literal[1]
    key: Word
    told_seq: Seq | None  # how far the pit last said that its copy goes, if it has
    after_seq: Seq  # there, unless the table's log is now shorter
    after_hash: Word
    own_seq: Seq
    links: list[SentLink] = Field(max_length=MAX_EVENTS)
    head_signature: Word  # of the log up to the last of them
    expiries: list[SentLink] = Field(max_length=MAX_EVENTS)  # that excuse links without a body
    status: TableStatus
    answers: list[Answer] = Field(max_length=MAX_ORDERS)
    missing: list[Seq] = Field(max_length=MAX_WANTED_FILES)  # wanted files that are no longer there


class Receipt(BaseModel):
    seq: Seq
    wanted: list[Seq] = Field(
        default=[], max_length=MAX_WANTED_FILES
    )  # media events whose files it lacks
    orders: list[Order] = Field(default=[], max_length=MAX_ORDERS)


def to_sentence(text: str) -> str:
    """As the pit takes it."""
    return "".join(char if char.isprintable() else " " for char in text[:_LONGEST_TEXT])
