"""The tables of users. All that is kept of a user is here, and none of it in the file store."""

import sqlalchemy as sa

from collarette.worker.tables import jobs, metadata
from collarette.worker.users.names import LONGEST

galleries = sa.Table(  # one for each owner; whatever changes the owner's users locks it first
    "galleries",
    metadata,
    sa.Column("owner", sa.String(64), primary_key=True),
    sa.Column("revision", sa.BigInteger, nullable=False),  # counts changes, in order of commit
    sa.Column("erasures", sa.BigInteger, nullable=False),
)

users = sa.Table(
    "users",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("owner", sa.String(64), nullable=False),
    sa.Column("name", sa.String(LONGEST), nullable=False),
    sa.Column("revision", sa.BigInteger, nullable=False),  # the gallery's, at the last change
    sa.Column("images", sa.Integer, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("updated_at", sa.Double, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),  # of the code that derived the next three
    sa.Column("sketch", sa.LargeBinary, nullable=False),
    sa.Column("template", sa.LargeBinary, nullable=False),
    sa.Column("cliques", sa.LargeBinary, nullable=False),
    sa.UniqueConstraint("owner", "name"),
    sa.Index(None, "owner", "revision", "id"),
    sqlite_autoincrement=True,  # a deleted user's number is never another's
)

strips = sa.Table(  # from which any release can derive a user again
    "user_strips",
    metadata,
    sa.Column("user_id", sa.ForeignKey(users.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("pixels", sa.LargeBinary, nullable=False),  # PNG
    sa.Column("mask", sa.LargeBinary, nullable=False),  # PNG
)

mentions = sa.Table(  # the jobs whose results may name a user
    "user_mentions",
    metadata,
    sa.Column("job_id", sa.ForeignKey(jobs.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("place", sa.Integer, primary_key=True),  # tells a job's users apart
    # Null once the user is deleted, so that a task which runs again does not bring them back.
    sa.Column("user_id", sa.ForeignKey(users.c.id, ondelete="SET NULL"), index=True),
)
