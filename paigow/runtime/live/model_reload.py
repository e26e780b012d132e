"""Switching models after a promotion or a roll-back, while serving."""

import logging
from pathlib import Path
from threading import Thread

from paigow.common.errors import InputError
from paigow.evidence.rounds.contexts import hash_models
from paigow.models.registry.promoted import ModelRegistry
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.vision.detect.reader import Reader

_POLL_S = 1.0


def start_model_reloader(runtime: TableRuntime, registry: ModelRegistry, loaded: Path) -> None:
    Thread(target=_poll, args=(runtime, registry, loaded), daemon=True).start()


def _poll(runtime: TableRuntime, registry: ModelRegistry, loaded: Path) -> None:
    complaint = ""
    while not runtime.closing.wait(_POLL_S):
        try:
            if (wanted := registry.in_use) != loaded:
                reader = Reader(wanted)
                hashes = hash_models(wanted)
                while not _swap_between_rounds(runtime, reader, hashes):
                    if runtime.closing.wait(_POLL_S / 4):
                        return
                loaded = wanted
                print(f"Now reading with the models in {wanted}", flush=True)
        except InputError as error:
            if str(error) != complaint:
                complaint = str(error)
                logging.getLogger(__name__).warning("the models were not changed: %s", error)


def _swap_between_rounds(runtime: TableRuntime, reader: Reader, hashes: dict[str, str]) -> bool:
    """Swap unless a round is on the table, whose evidence must name the models that read it."""
    with runtime.locked() as session:
        if session and session.state.play.current.is_on_table:
            return False
        runtime.reader.swap_models(reader)
        if runtime.recorder:
            runtime.recorder.use_models(hashes)
        return True
