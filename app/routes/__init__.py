"""The HTTP interface, one file for each feature."""

from collarette.app import web
from collarette.app.routes import (
    analysis,
    downloads,
    jobs,
    localization,
    monitoring,
    synthesis,
    users,
    validation,
)

ROUTERS = [
    localization.router,
    analysis.router,
    synthesis.router,
    validation.router,
    users.router,
    jobs.router,
    downloads.router,
    monitoring.router,
    web.router,
]
