"""What several of a table's routes need."""

from fastapi import HTTPException

from paigow.evidence.rounds.recorder import Recorder
from paigow.runtime.live.table_runtime import TableRuntime


def require_recorder(runtime: TableRuntime) -> Recorder:
    """Return the table's recorder, or answer 404 if it keeps no evidence."""
    if runtime.recorder is None:
        raise HTTPException(404, "this server keeps no evidence: it was started with --no-store")
    return runtime.recorder
