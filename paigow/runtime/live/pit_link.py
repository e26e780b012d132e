"""Joining a board to its pit: its state goes up, and supervisors' orders come down."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from pydantic import ValidationError

from paigow.common.errors import InputError
from paigow.common.forms import to_input_error
from paigow.common.json_types import Json
from paigow.evidence.pit.messages import Order, TableStatus, to_sentence
from paigow.evidence.pit.uplink.forwarder import Forwarder
from paigow.evidence.pit.uplink.pass_file import PitPass
from paigow.evidence.rounds.change_forms import Correction, Signed
from paigow.evidence.rounds.recorder import Recorder
from paigow.runtime.live.round_changes import change_round
from paigow.runtime.live.table_runtime import TableRuntime

_FORMS: dict[str, type[Signed]] = {"dispute": Signed, "close": Signed, "correction": Correction}


@contextmanager
def link_to_pit(runtime: TableRuntime, recorder: Recorder, pit: PitPass) -> Iterator[None]:
    with closing(
        Forwarder(recorder.store, pit, partial(apply_order, runtime, recorder))
    ) as forwarder:

        def tell(state: Json) -> str:
            forwarder.set_status(_status_of(state))
            return forwarder.error

        with runtime.locked():
            runtime.send_status = tell
        yield


def apply_order(runtime: TableRuntime, recorder: Recorder, order: Order) -> None:
    if order.kind not in _FORMS:
        raise InputError("this table's paigow is too old for that: upgrade it")
    try:
        form = _FORMS[order.kind].model_validate(order.form)
    except ValidationError as error:
        raise to_input_error(error.errors()) from None
    change_round(
        runtime,
        recorder,
        order.round,
        order.kind,
        form,
        form.attribution(order.login) | {"order": order.id},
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
        camera_problem=to_sentence(state["problem"] or "") or None,
        store_problem=to_sentence(state["evidence"]["trouble"] or "") or None,
        dealer=evening["coming"]["dealer"] if evening else "",
        play=play,
        unsure=tuple(each["seat"] for each in seats if each["outcome"] == "unsure"),
        holds=tuple(to_sentence(hold["text"]) for hold in state["holds"]),
    )
