"""Connections to SQLite and Postgres, made to behave alike.

Write in `with engine.begin()`, which on SQLite takes the write lock at once, so that
`with_for_update()` holds on both. Read in `with reading(engine)`, which takes no lock.
"""

from typing import Any

import pydantic_core
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from collarette.core.errors import InputError
from collarette.worker import reserve
from collarette.worker.config import Config

UNAVAILABLE = (
    sa.exc.OperationalError,
    sa.exc.InterfaceError,
    sa.exc.InternalError,
    sa.exc.TimeoutError,
)
"""What is raised while the database is down, restarting, full or too busy."""


class Now(FunctionElement[float]):
    """Seconds since 1970 by the database's clock, which is the only one that all machines share."""

    type = sa.Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _postgres_now(*_: Any, **__: Any) -> str:
    return "date_part('epoch', statement_timestamp())"


def connect(config: Config) -> sa.Engine:
    """An engine for the configured database. It connects on first use."""
    url = _url(config)
    options: dict[str, Any] = {
        "hide_parameters": True,  # errors are logged, and parameters hold users' data
        "json_serializer": _json,
        "pool_size": 10,
        "pool_use_lifo": True,  # the sweeper is then the first to meet a broken connection
        "pool_timeout": 10,
    }
    if url.get_backend_name() == "sqlite":
        engine = sa.create_engine(url, connect_args={"timeout": 30}, **options)
        setup = ["PRAGMA journal_mode=WAL", "PRAGMA foreign_keys=ON", "PRAGMA secure_delete=ON"]
        sa.event.listen(engine, "begin", _lock_sqlite)
        sa.event.listen(engine, "handle_error", reserve.spend_if_full)
    else:
        patience = {"connect_timeout": 5, "tcp_user_timeout": 20_000, "keepalives_idle": 20}
        engine = sa.create_engine(url, connect_args=patience, **options)
        # A worker that freezes inside a transaction must lose its locks with its lease.
        setup = [f"SET idle_in_transaction_session_timeout = {int(config.lease_seconds * 1000)}"]

    @sa.event.listens_for(engine, "connect")
    def set_up(connection: Any, _: Any) -> None:
        for statement in setup:
            connection.execute(statement)
        connection.commit()

    return engine


def reading(engine: sa.Engine) -> sa.Connection:
    """A connection outside any transaction, on which each statement sees the latest commit."""
    return engine.connect().execution_options(isolation_level="AUTOCOMMIT")


def upsert(connection: sa.Connection, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
    """An insert that takes `on_conflict` clauses, which each database has its own form of."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)


def reason(error: Exception) -> str:
    """The driver's first line about a failure, for the operator."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def _url(config: Config) -> sa.URL:
    if config.database_url is None:
        return sa.URL.create("sqlite", database=str(config.data_dir / "collarette.db"))
    try:
        url = sa.make_url(config.database_url)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError("COLLARETTE_DATABASE_URL is not a URL.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise InputError("COLLARETTE_DATABASE_URL must be postgresql://... or sqlite:///<file>.")


def _lock_sqlite(connection: sa.Connection) -> None:
    if connection.get_execution_options().get("isolation_level") != "AUTOCOMMIT":
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def _json(value: Any) -> str:
    """JSON that Postgres accepts: NaN becomes null, and numpy's numbers plain ones."""
    return pydantic_core.to_json(value, inf_nan_mode="null", fallback=lambda v: v.tolist()).decode()
