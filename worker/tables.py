"""The tables of the queue. Times are seconds since 1970 by the database's clock."""

from typing import Literal

import sqlalchemy as sa

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
OPEN = ("queued", "running")

metadata = sa.MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

owners = sa.Table(
    "owners",
    metadata,
    sa.Column("name", sa.String(64), primary_key=True),
    sa.Column("turn", sa.Double, nullable=False),  # the lowest is served next
    sa.Column("spent", sa.Double, nullable=False),  # seconds of work in this turn
)

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("owner", sa.String(64), nullable=False),
    sa.Column("kind", sa.String(32), nullable=False),
    sa.Column("status", sa.String(16), nullable=False),
    sa.Column("request", sa.JSON, nullable=False),
    sa.Column("uploads", sa.JSON, nullable=False),  # [name, size] of each, stored end to end
    sa.Column("keeps", sa.JSON, nullable=False),  # the parts of its folder that outlive success
    sa.Column("bytes", sa.BigInteger, nullable=False),  # about how many it will store
    sa.Column("idempotency_key", sa.String(255)),
    sa.Column("fingerprint", sa.String(64)),
    sa.Column("turn", sa.Double, nullable=False),
    sa.Column("spent", sa.Double, nullable=False),
    sa.Column("remaining", sa.Integer, nullable=False),  # tasks of the current stage
    sa.Column("done", sa.BigInteger, nullable=False),  # items of committed shards
    sa.Column("total", sa.BigInteger, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("started_at", sa.Double),
    sa.Column("finished_at", sa.Double, index=True),
    sa.Column("output", sa.String(100)),  # the folder that its finish committed
    sa.Column("result", sa.JSON(none_as_null=True)),
    sa.Column("error", sa.JSON(none_as_null=True)),
    sa.UniqueConstraint("owner", "idempotency_key"),
    sa.Index(None, "owner", "created_at", "id"),
    sa.Index(None, "status", "owner"),
)

tasks = sa.Table(
    "tasks",
    metadata,
    sa.Column("job_id", sa.ForeignKey(jobs.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),  # the plan is 0, the finish last
    sa.Column("stage", sa.String(32), nullable=False),
    sa.Column("items", sa.JSON, nullable=False),  # start, stop and step of a range
    sa.Column("status", sa.String(16), nullable=False),  # waiting, ready, running, done, dropped
    sa.Column("attempt", sa.Integer, nullable=False, default=0),
    sa.Column("failures", sa.Integer, nullable=False, default=0),
    sa.Column("losses", sa.Integer, nullable=False, default=0),
    sa.Column("worker", sa.String(32)),
    sa.Column("due", sa.Double, nullable=False, default=0),  # end of the lease, or of a back-off
    sa.Column("done", sa.BigInteger, nullable=False, default=0),
    sa.Column("data", sa.JSON(none_as_null=True)),
    sa.Index(None, "status", "job_id", "position"),
)

uses = sa.Table(  # the jobs that each open job reads
    "uses",
    metadata,
    sa.Column("job_id", sa.ForeignKey(jobs.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("used_id", sa.ForeignKey(jobs.c.id), primary_key=True, index=True),
)

litter = sa.Table(  # folders of jobs that may hold files to erase
    "litter",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("job_id", sa.String(32), nullable=False, index=True),
    sa.Column("due", sa.Double, nullable=False),
    sqlite_autoincrement=True,
)

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("host", sa.String(255), nullable=False),
    sa.Column("pid", sa.Integer, nullable=False),
    sa.Column("born", sa.Double, nullable=False),  # tells it from a later process of that pid
    sa.Column("due", sa.Double, nullable=False),  # it counts as alive until then
)

installation = sa.Table(  # one row, made by the first migration
    "installation",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("secret", sa.String(64), nullable=False),  # signs links
)
