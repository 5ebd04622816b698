"""The HTTP interface, one file for each feature."""

from collarette.app.routes import downloads, jobs, localization, monitoring, synthesis

ROUTERS = [
    localization.router,
    synthesis.router,
    jobs.router,
    downloads.router,
    monitoring.router,
]
