"""The tables as they are after the last migration."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    UniqueConstraint,
)

metadata = MetaData()

networks = Table(
    "networks",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("token_hash", String(64), nullable=False),
    Column("version", Integer, nullable=False),
    Column("size", BigInteger, nullable=False),
)

# The long column of a table comes last, where SQLite need not read through it to reach the others.
versions = Table(
    "versions",
    metadata,
    Column("network_id", ForeignKey("networks.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("saved_at", Double, nullable=False),
    Column("contents", JSON, nullable=False),
    Column("data_digest", String(64)),
    Column("size", BigInteger, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

datasets = Table(
    "datasets",
    metadata,
    Column("network_id", ForeignKey("networks.id", ondelete="CASCADE"), primary_key=True),
    Column("digest", String(64), primary_key=True),
    Column("size", BigInteger, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("network_id", String(32), nullable=False),
    Column("version", Integer, nullable=False),
    Column("step", BigInteger, nullable=False),
    Column("moved_at", Double, nullable=False),
    ForeignKeyConstraint(
        ["network_id", "version"], ["versions.network_id", "versions.number"], ondelete="CASCADE"
    ),
    Index("runs_by_version", "network_id", "version"),
    Index("runs_by_age", "moved_at"),
)

rooms = Table(
    "rooms",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("code", String(16), nullable=False),
    Column("token_hash", String(64), nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("used_at", Double, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("state", JSON, nullable=False),
    UniqueConstraint("code", name="one_room_for_a_code"),
)

room_files = Table(
    "room_files",
    metadata,
    Column("room_id", ForeignKey("rooms.id", ondelete="CASCADE"), primary_key=True),
    Column("name", String(32), primary_key=True),
    Column("size", BigInteger, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
"""The teacher's document, the question, and each seat's document under the seat's id."""

seats = Table(
    "seats",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("room_id", ForeignKey("rooms.id", ondelete="CASCADE"), nullable=False),
    Column("token_hash", String(64), nullable=False),
    Column("name", String(80), nullable=False),
    Column("joined_at", Double, nullable=False),
    Column("seen_at", Double, nullable=False),
    Column("left_at_call", Integer),
    Column("question", Integer),
    Column("answer", String(40)),
    Column("student_number", String(40), nullable=False, server_default=""),
    Column("asking_hash", String(64)),
    Column("asking_name", String(80), nullable=False, server_default=""),
    Column("asking_number", String(40), nullable=False, server_default=""),
    UniqueConstraint("token_hash", name="one_seat_for_a_token"),
    Index("seats_by_room", "room_id"),
)

assignments = Table(
    "assignments",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("token_hash", String(64), nullable=False),
    Column("room_id", ForeignKey("rooms.id")),
    Column("is_graded", Boolean, nullable=False),
    Column("is_released", Boolean, nullable=False),
    Column("is_closed", Boolean, nullable=False),
    Column("used_at", Double, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("exercise", LargeBinary, nullable=False),
    Index("assignments_by_room", "room_id"),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("assignment_id", ForeignKey("assignments.id", ondelete="CASCADE"), nullable=False),
    Column("seat_id", ForeignKey("seats.id", ondelete="CASCADE")),
    Column("name", String(80), nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("progress", JSON, nullable=False),
    Column("work", LargeBinary, nullable=False),
    Column("drawn", LargeBinary),
    Column("student_number", String(40), nullable=False, server_default=""),
    Column("pin_hash", String(64)),
    UniqueConstraint("assignment_id", "seat_id", name="one_attempt_for_a_seat"),
    Index("attempts_by_seat", "seat_id"),
)

usage = Table("usage", metadata, Column("size", BigInteger, nullable=False))
"""One row, with the sum of all sizes."""
