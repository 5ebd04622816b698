"""`collarette serve`."""

from typing import Annotated

import typer


def command(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond loopback it needs API keys.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    workers: Annotated[
        int | None,
        typer.Option(min=0, max=1024, help="Worker processes; 0 for none.", show_default="cores"),
    ] = None,
) -> None:
    from collarette.app.serving import serve
    from collarette.worker.local import cores

    serve(host, port, cores() if workers is None else workers)
