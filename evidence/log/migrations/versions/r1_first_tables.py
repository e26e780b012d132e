"""The first tables."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, Text

revision = "1"
down_revision = None

_KEY = BigInteger().with_variant(Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "events",
        Column("seq", _KEY, primary_key=True),
        Column("previous", Text, nullable=False),
        Column("time_us", BigInteger, nullable=False),
        Column("round", Text, nullable=False),
        Column("nth", Integer, nullable=False),
        Column("kind", Text, nullable=False),
        Column("body_sha256", Text, nullable=False),
        Column("body", Text),
        Column("signature", Text, nullable=False),
    )
    op.create_index("events_by_round", "events", ["round", "kind", "seq"])
    op.create_table(
        "head",
        Column("seq", BigInteger, nullable=False),
        Column("hash", Text, nullable=False),
        Column("signature", Text, nullable=False),
    )
    op.create_table(
        "rounds",
        Column("id", _KEY, primary_key=True),
        Column("round", Text, nullable=False, unique=True),
        Column("number", BigInteger, nullable=False),
        Column("evening", Integer, index=True),
        Column("time_us", BigInteger, nullable=False, index=True),
        Column("touched_us", BigInteger, nullable=False),
        Column("events", Integer, nullable=False),
        Column("record_bytes", BigInteger, nullable=False),
        Column("media_bytes", BigInteger, nullable=False),
        Column("is_held", Boolean, nullable=False),
        Column("marks", Text, nullable=False),
    )
    op.create_table(
        "tags",
        Column("tag", Text, primary_key=True),
        Column("round_id", BigInteger, primary_key=True, index=True),
        sqlite_with_rowid=False,
    )
    op.create_table("desk", Column("state", Text, nullable=False))
