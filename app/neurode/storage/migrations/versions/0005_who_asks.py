"""The name and number that were typed on a device that asks for a seat."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("seats", sa.Column("asking_name", sa.String(80), nullable=False, server_default=""))
    op.add_column("seats", sa.Column("asking_number", sa.String(40), nullable=False, server_default=""))
