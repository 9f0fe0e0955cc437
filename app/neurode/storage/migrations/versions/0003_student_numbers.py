"""Students' numbers, and the PIN with which one returns to an attempt."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for table in ("seats", "attempts"):
        op.add_column(table, sa.Column("student_number", sa.String(40), nullable=False, server_default=""))
    op.add_column("attempts", sa.Column("pin_hash", sa.String(64)))
