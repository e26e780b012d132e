"""Finding rounds, the newest first."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, exists, func, select

from paigow.evidence.archive import Archive
from paigow.evidence.chain import Json, iso_time
from paigow.evidence.index import ANY, alert_tag, seat_tag
from paigow.evidence.schema import rounds, tags

PAGE_SIZE = 50


@dataclass(frozen=True, slots=True)
class Search:
    since_us: int | None = None
    until_us: int | None = None
    who: str = ""  # a seat, a player or an onlooker
    outcome: str = ""  # of that seat, if one is given
    alert: str = ""  # its kind, or ANY
    disputed: bool = False
    before: int | None = None  # the `more` of the last answer


def search(archive: Archive, wanted: Search) -> Json:
    needed = [alert_tag(wanted.alert)] if wanted.alert else []
    if wanted.who or wanted.outcome:
        needed.append(seat_tag(wanted.who or ANY, wanted.outcome or ANY))
    # Adding 0 keeps the database from going by the index of evenings, and then sorting them all.
    query, order = select(rounds).where(rounds.c.evening + 0 >= 0), rounds.c.id
    if needed:
        # Walking the rarer tag's own index stops at a page's worth, however many rounds there are.
        query = query.join(tags, tags.c.round_id == rounds.c.id).where(tags.c.tag == needed[0])
        order = tags.c.round_id
    for tag, other in ((tag, tags.alias()) for tag in needed[1:]):
        query = query.where(exists().where(other.c.tag == tag, other.c.round_id == rounds.c.id))
    times: list[ColumnElement[bool]] = []
    if wanted.since_us is not None:
        times.append(rounds.c.time_us >= wanted.since_us)
    if wanted.until_us is not None:
        times.append(rounds.c.time_us <= wanted.until_us)
    if wanted.disputed:
        query = query.where(rounds.c.is_held)
    if wanted.before is not None:
        query = query.where(order < wanted.before)
    with archive.reading() as connection:
        if times:
            span = select(func.min(rounds.c.id), func.max(rounds.c.id)).where(*times)
            first, last = connection.execute(span).one()
            query = query.where(order.between(first or 0, last or 0), *times)
        rows = connection.execute(query.order_by(order.desc()).limit(PAGE_SIZE + 1)).all()
    found = []
    for row in rows[:PAGE_SIZE]:
        if page := archive.latest(row.round, "page"):
            about = {"time": iso_time(row.time_us), "held": row.is_held, "marks": row.marks.split()}
            found.append(_summary(page.fields) | about)
    return {"rounds": found, "more": rows[PAGE_SIZE - 1].id if len(rows) > PAGE_SIZE else None}


def _summary(page: Json) -> Json:
    def seat(name: str) -> Json:
        return {"seat": name, "player": page["players"].get(name)}

    return {
        "round": page["label"],
        "evening": page["evening"],
        "banker": seat(page["banker"]),
        "seats": [seat(name) | {"outcome": outcome} for name, outcome in page["outcomes"].items()],
        "alerts": [alert["kind"] for alert in page["alerts"]],
    }
