"""Run by Alembic, on the connection that `collarette.migrations.upgrade` opened."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
