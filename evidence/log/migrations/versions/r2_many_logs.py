"""A database holds many logs, and what a pit keeps beside them."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, Text, column

revision = "2"
down_revision = "1"

_COPIED_COLUMNS = {
    "events": "seq, previous, time_us, round, nth, kind, body_sha256, body, signature",
    "head": "seq, hash, signature",
    "rounds": "id, round, number, evening, time_us, touched_us, events, record_bytes,"
    " media_bytes, is_held, marks",
    "tags": "tag, round_id",
}
# Only a pit reports these, and it works them out from the events that it is sent.
_ADDED_COLUMNS = {"dealer": "''", "seats": "0", "unsure": "0", "alerts": "0", "corrections": "0"}


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _required(kind: Any, names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names.split()]


def upgrade() -> None:
    # SQLite cannot change a primary key, so each table is made anew.
    for name in _COPIED_COLUMNS:
        op.execute(f"CREATE TABLE old_{name} AS SELECT * FROM {name}")
        op.drop_table(name)
    _create_logs()
    for name, kept in _COPIED_COLUMNS.items():
        added = {"log": "0"}
        if name == "rounds":
            added |= _ADDED_COLUMNS
        names = ", ".join(added)
        values = ", ".join(added.values())
        op.execute(f"INSERT INTO {name} ({kept}, {names}) SELECT {kept}, {values} FROM old_{name}")
        op.drop_table(f"old_{name}")
    _create_pit()


def _create_logs() -> None:
    op.create_table(
        "events",
        _key("log", Integer),
        _key("seq", BigInteger),
        *_required(Text, "previous round kind body_sha256 signature"),
        *_required(BigInteger, "time_us"),
        *_required(Integer, "nth"),
        Column("body", Text),
    )
    op.create_index("events_by_round", "events", ["log", "round", "kind", "seq"])
    op.create_table(
        "head",
        _key("log", Integer),
        *_required(BigInteger, "seq"),
        *_required(Text, "hash signature"),
    )
    op.create_table(
        "rounds",
        _key("log", Integer),
        _key("id", BigInteger),
        *_required(Text, "round marks dealer"),
        *_required(BigInteger, "number time_us touched_us record_bytes media_bytes"),
        *_required(Integer, "events seats unsure alerts corrections"),
        Column("evening", Integer),
        *_required(Boolean, "is_held"),
    )
    op.create_index("rounds_by_label", "rounds", ["log", "round"], unique=True)
    op.create_index("rounds_by_evening", "rounds", ["log", "evening"])
    op.create_index("rounds_by_time", "rounds", ["time_us"])
    held = column("is_held", Boolean).is_(True)
    op.create_index(
        "rounds_in_dispute", "rounds", ["time_us"], sqlite_where=held, postgresql_where=held
    )
    op.create_table(
        "tags",
        _key("tag", Text),
        _key("log", Integer),
        _key("round_id", BigInteger),
        sqlite_with_rowid=False,
    )
    op.create_index("tags_by_round", "tags", ["log", "round_id"])


def _create_pit() -> None:
    op.create_table(
        "pit_tables",
        _key("log", Integer),
        *_required(Text, "name"),
        *_required(Boolean, "is_revoked"),
        Column("token_sha256", Text, nullable=False, unique=True),
        Column("heard_us", BigInteger),
        Column("own_seq", BigInteger),
        Column("public_key", Text),
        Column("status", Text),
        Column("latest", Text),
    )
    op.create_table(
        "pit_files",
        _key("log", Integer),
        _key("seq", BigInteger),
        *_required(Text, "round sha256 state"),
        *_required(BigInteger, "bytes time_us"),
    )
    op.create_index("pit_files_by_state", "pit_files", ["state", "log", "seq"])
    op.create_table(
        "pit_chunks",
        _key("log", Integer),
        _key("seq", BigInteger),
        _key("nth", Integer),
        *_required(LargeBinary, "content"),
    )
    if op.get_bind().dialect.name == "postgresql":
        # JPEG and H.264 do not compress, so trying would only cost time.
        op.execute("ALTER TABLE pit_chunks ALTER content SET STORAGE EXTERNAL")
    op.create_table(
        "pit_orders",
        _key("id", Text),
        *_required(Integer, "log"),
        *_required(Text, "round kind form state"),
        Column("login", Text),
        *_required(BigInteger, "time_us"),
        Column("refusal", Text),
    )
    op.create_index("pit_orders_by_state", "pit_orders", ["state", "log"])
    op.create_table(
        "pit_alerts",
        _key("log", Integer),
        _key("round", Text),
        _key("kind", Text),
        _key("seats", Text),
        *_required(Text, "text"),
        *_required(BigInteger, "time_us"),
        *_required(Boolean, "is_dismissed"),
    )
    op.create_table("pit_users", _key("name", Text), *_required(Text, "role salt scrypt"))
    op.create_table(
        "pit_sessions",
        _key("token_sha256", Text),
        *_required(Text, "name salt"),
        *_required(BigInteger, "ends_s"),
    )
