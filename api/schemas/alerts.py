"""The form with which a supervisor dismisses an alert at the pit."""

from typing import Annotated

from pydantic import BaseModel, Field

from paigow.evidence.pit.messages import Sentence, Word


class Dismissal(BaseModel):
    table: Annotated[int, Field(ge=1, le=10**9)] | None
    round: Word | None
    kind: Word
    seats: Sentence
