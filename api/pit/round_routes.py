"""Tables' rounds at the pit. A change is sent to the table, which alone can sign for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request
from fastapi.responses import FileResponse

from paigow.api.auth.access import Access
from paigow.api.http.bodies import JsonRoute
from paigow.api.http.responses import SearchQuery, temporary_download
from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.evidence.log.database import Database
from paigow.evidence.log.event_log import parse_round_label
from paigow.evidence.log.verify import MALFORMED_ERRORS, AlteredError
from paigow.evidence.pit.files import LogReplica
from paigow.evidence.pit.messages import OrderKind
from paigow.evidence.pit.orders import last_order, place_order
from paigow.evidence.pit.roster import table_names
from paigow.evidence.pit.search import CURSOR_PATTERN, search_pit
from paigow.evidence.rounds.change_forms import Correction, Signed
from paigow.evidence.rounds.disputes import apply_correction
from paigow.evidence.rounds.ledgers import load_ledger, rounds_with_gaps
from paigow.evidence.rounds.round_record import RoundRecord
from paigow.table.ledger.sheet import sheet_json

Number = Annotated[int, Path(ge=1, le=10**9)]


@contextmanager
def _as_its_table_wrote_it() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except AlteredError as error:
        raise InputError(str(error)) from None
    except (*MALFORMED_ERRORS, ArithmeticError):
        raise InputError("its table wrote this in a form that the pit cannot read") from None


def round_routes(database: Database, access: Access) -> APIRouter:
    router = APIRouter(prefix="/api", route_class=JsonRoute)

    def name_of(table: Number) -> str:
        with database.reading() as connection:
            if (name := table_names(connection).get(table)) is None:
                raise HTTPException(404, f"the pit has no table {table}")
        return name

    @router.get("/rounds")
    def find_rounds(
        wanted: SearchQuery,
        table: Annotated[int | None, Query(ge=1, le=10**9)] = None,
        before: Annotated[str | None, Query(pattern=CURSOR_PATTERN)] = None,
    ) -> Json:
        """Fifty at a time, the newest first. `alert` is a kind, or * for any."""
        return search_pit(database, wanted, table, before)

    @router.get("/tables/{table}/sheet", dependencies=[Depends(name_of)])
    def sheet(table: Number, evening: Annotated[int, Query(ge=1, le=10**9)]) -> Json:
        with _as_its_table_wrote_it():
            book = load_ledger(copy := LogReplica(database, table), evening)
            gaps = sorted(filter(book.has_played, rounds_with_gaps(copy, evening)))
            return sheet_json(book) | {"unrecorded": gaps}

    @router.get("/tables/{table}/rounds/{label}")
    def one_round(table: Number, label: str) -> Json:
        name, copy = name_of(table), LogReplica(database, table)
        with _as_its_table_wrote_it():
            # The order is read first: once it is done, the events that it led to are there.
            order = last_order(copy, parse_round_label(label))
            dossier = RoundRecord.load(copy, label)
            record, states = dossier.to_json(), set(copy.file_states(dossier.events).values())
        return record | {
            "table": table,
            "table_name": name,
            "order": order,
            "events": [event for event in record["events"] if event["kind"] != "expired"],
            "expired": "expired" in states,
            "files_awaited": "wanted" in states,
            "files_missing": "missing" in states,
        }

    @router.get("/tables/{table}/rounds/{label}/media/{name}", response_class=FileResponse)
    def media(table: Number, label: str, name: str) -> FileResponse:
        copy = LogReplica(database, table)
        with _as_its_table_wrote_it():
            named = [
                link for link in RoundRecord.load(copy, label).media if link.fields["file"] == name
            ]
            # A browser seeks in a clip by ranges, which are served from a file.
            with temporary_download(name) as (file, response):
                if not (named and copy.read_file(named[0], file)):
                    raise HTTPException(404, "the round has no such file")
        return response

    def ordered(table: int, label: str, kind: OrderKind, form: Signed, request: Request) -> Json:
        name_of(table)
        copy, login = LogReplica(database, table), access.name_of(request)
        with _as_its_table_wrote_it():
            page = (dossier := RoundRecord.load(copy, label)).entry
            form.attribution(login)
            if isinstance(form, Correction):
                # The table checks it again, but may be out of reach for hours.
                apply_correction(dossier, page, form.change.apply, form.seen)
        given = form.model_dump(mode="json", exclude_defaults=True)
        place_order(copy, page.label, kind, given, login)
        return one_round(table, label)

    @router.post("/tables/{table}/rounds/{label}/dispute", status_code=202)
    def open_dispute(table: Number, label: str, form: Signed, request: Request) -> Json:
        return ordered(table, label, "dispute", form, request)

    @router.post("/tables/{table}/rounds/{label}/close", status_code=202)
    def close_dispute(table: Number, label: str, form: Signed, request: Request) -> Json:
        return ordered(table, label, "close", form, request)

    @router.post("/tables/{table}/rounds/{label}/correction", status_code=202)
    def correct(table: Number, label: str, form: Correction, request: Request) -> Json:
        """The round's `order` says when the table has carried it out."""
        return ordered(table, label, "correction", form, request)

    return router
