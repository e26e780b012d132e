"""The store's tables. `events` and `head` are evidence, and the rest serve search and restarts."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, MetaData, Table, Text

REVISION = "1"  # the newest in migrations/
metadata = MetaData()

events = Table(
    "events",
    metadata,
    Column("seq", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("previous", Text, nullable=False),
    Column("time_us", BigInteger, nullable=False),
    Column("round", Text, nullable=False),
    Column("nth", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("body_sha256", Text, nullable=False),
    Column("body", Text),  # null once retention has removed it
    Column("signature", Text, nullable=False),
    Index("events_by_round", "round", "kind", "seq"),
)

head = Table(
    "head",
    metadata,
    Column("seq", BigInteger, nullable=False),
    Column("hash", Text, nullable=False),
    Column("signature", Text, nullable=False),
)

rounds = Table(
    "rounds",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),  # its first seq
    Column("round", Text, nullable=False, unique=True),
    Column("number", BigInteger, nullable=False),  # 0 for a missed round or an uploaded case
    Column("evening", Integer, index=True),  # null unless the round has a page in a book
    Column("time_us", BigInteger, nullable=False, index=True),
    Column("touched_us", BigInteger, nullable=False),
    Column("events", Integer, nullable=False),
    Column("record_bytes", BigInteger, nullable=False),
    Column("media_bytes", BigInteger, nullable=False),
    Column("is_held", Boolean, nullable=False),
    Column("marks", Text, nullable=False),
)

tags = Table(
    "tags",
    metadata,
    Column("tag", Text, primary_key=True),
    Column("round_id", BigInteger, primary_key=True, index=True),
    sqlite_with_rowid=False,
)

desk = Table("desk", metadata, Column("state", Text, nullable=False))
