"""Jobs, their tasks, and the workers that run them."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "owners",
        sa.Column("name", sa.String(64), primary_key=True),
        sa.Column("turn", sa.Double, nullable=False),
        sa.Column("spent", sa.Double, nullable=False),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("owner", sa.String(64), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("request", sa.JSON, nullable=False),
        sa.Column("uploads", sa.JSON, nullable=False),
        sa.Column("keeps", sa.JSON, nullable=False),
        sa.Column("bytes", sa.BigInteger, nullable=False),
        sa.Column("idempotency_key", sa.String(255)),
        sa.Column("fingerprint", sa.String(64)),
        sa.Column("turn", sa.Double, nullable=False),
        sa.Column("spent", sa.Double, nullable=False),
        sa.Column("remaining", sa.Integer, nullable=False),
        sa.Column("done", sa.BigInteger, nullable=False),
        sa.Column("total", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("started_at", sa.Double),
        sa.Column("finished_at", sa.Double),
        sa.Column("output", sa.String(100)),
        sa.Column("result", sa.JSON),
        sa.Column("error", sa.JSON),
        sa.UniqueConstraint("owner", "idempotency_key", name="uq_jobs_owner_idempotency_key"),
        sa.Index("ix_jobs_finished_at", "finished_at"),
        sa.Index("ix_jobs_owner_created_at_id", "owner", "created_at", "id"),
        sa.Index("ix_jobs_status_owner", "status", "owner"),
    )
    op.create_table(
        "tasks",
        _job_id("tasks"),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("stage", sa.String(32), nullable=False),
        sa.Column("items", sa.JSON, nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("losses", sa.Integer, nullable=False),
        sa.Column("worker", sa.String(32)),
        sa.Column("due", sa.Double, nullable=False),
        sa.Column("done", sa.BigInteger, nullable=False),
        sa.Column("data", sa.JSON),
        sa.Index("ix_tasks_status_job_id_position", "status", "job_id", "position"),
    )
    used = sa.ForeignKey("jobs.id", name="fk_uses_used_id")
    op.create_table(
        "uses",
        _job_id("uses"),
        sa.Column("used_id", sa.String(32), used, primary_key=True),
        sa.Index("ix_uses_used_id", "used_id"),
    )
    op.create_table(
        "litter",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("job_id", sa.String(32), nullable=False),
        sa.Column("due", sa.Double, nullable=False),
        sa.Index("ix_litter_job_id", "job_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("host", sa.String(255), nullable=False),
        sa.Column("pid", sa.Integer, nullable=False),
        sa.Column("born", sa.Double, nullable=False),
        sa.Column("due", sa.Double, nullable=False),
    )
    installation = op.create_table(
        "installation",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("secret", sa.String(64), nullable=False),
    )
    op.bulk_insert(installation, [{"id": secrets.token_hex(16), "secret": secrets.token_hex(32)}])


def _job_id(table: str) -> sa.Column[str]:
    job = sa.ForeignKey("jobs.id", name=f"fk_{table}_job_id", ondelete="CASCADE")
    return sa.Column("job_id", sa.String(32), job, primary_key=True)
