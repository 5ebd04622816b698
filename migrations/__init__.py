"""The schema's history. Nothing else makes or changes a table."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from collarette.core.errors import CollaretteError

_LOCK = 0x1215  # any number, as long as every process uses the same


def upgrade(engine: sa.Engine) -> None:
    """Bring the schema up to date in one transaction. Processes that start together take turns."""
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with engine.begin() as connection:
        if connection.dialect.name == "postgresql":
            connection.execute(sa.text("SET LOCAL idle_in_transaction_session_timeout = 0"))
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_LOCK)))
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise CollaretteError(
                f"The database may be from a newer release of Collarette: {error}"
            ) from error
