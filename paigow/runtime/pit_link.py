"""Joining a board to its pit: its state goes up, and supervisors' orders come down."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from pydantic import ValidationError

from paigow.common.errors import InputError
from paigow.common.forms import first_fault
from paigow.common.toml_files import Json
from paigow.evidence.pit.messages import Order, TableStatus, sentence
from paigow.evidence.pit.uplink.forwarder import Forwarder
from paigow.evidence.pit.uplink.pass_file import Pass
from paigow.evidence.rounds.change_forms import Correction, Signed
from paigow.runtime.round_changes import change_round, recorder_of
from paigow.runtime.table_runtime import Board

_FORMS: dict[str, type[Signed]] = {"dispute": Signed, "close": Signed, "correction": Correction}


@contextmanager
def forwarding(board: Board, pit: Pass) -> Iterator[None]:
    with closing(Forwarder(recorder_of(board).store, pit, partial(obey, board))) as forwarder:

        def tell(state: Json) -> str:
            forwarder.tell(_status_of(state))
            return forwarder.trouble

        with board.still():
            board.tell_pit = tell
        yield


def obey(board: Board, order: Order) -> None:
    if order.kind not in _FORMS:
        raise InputError("this table's paigow is too old for that: upgrade it")
    try:
        form = _FORMS[order.kind].model_validate(order.form)
    except ValidationError as error:
        raise first_fault(error.errors()) from None
    change_round(
        board, order.round, order.kind, form, form.signed(order.login) | {"order": order.id}
    )


def _status_of(state: Json) -> TableStatus:
    evening, play = state["evening"], "not_set_up"
    if evening:
        held = next((name for name in ("paused", "checking") if evening[name]), None)
        play = held or ("waiting" if state["cleared"] else "showing")
    seats = state["round"]["seats"] if state["round"] and not state["cleared"] else ()
    return TableStatus(
        camera="none"
        if (state["source"], state["status"]) == ("none", "ended")
        else state["status"],
        camera_problem=sentence(state["problem"] or "") or None,
        store_problem=sentence(state["evidence"]["trouble"] or "") or None,
        dealer=evening["coming"]["dealer"] if evening else "",
        play=play,
        unsure=tuple(each["seat"] for each in seats if each["outcome"] == "unsure"),
        holds=tuple(sentence(hold["text"]) for hold in state["holds"]),
    )
