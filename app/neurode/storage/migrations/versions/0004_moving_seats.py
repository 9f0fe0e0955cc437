"""The pass of a device that asks to take over a seat."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("seats", sa.Column("asking_hash", sa.String(64)))
