"""`dressform serve`."""

import logging
import os
import socket
import traceback
from contextlib import suppress

import click

from orchestration.cli.options import home_option
from warehouse.errors import UserError
from warehouse.home import Home

HOST = "127.0.0.1"


@click.command()
@home_option
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any.")
def command(home: Home, port: int) -> None:
    """Serve recommendations and sizes over HTTP, on loopback. Nothing that is sent is stored or logged."""
    import uvicorn

    from orchestration.web.api.app import create_app

    config = uvicorn.Config(create_app(home), access_log=False, log_level="warning", server_header=False)
    logging.getLogger("uvicorn.error").addFilter(without_exception_message)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise UserError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Choose another with --port."
        ) from None
    url = f"http://{HOST}:{listener.getsockname()[1]}"
    click.echo(f"Serving {home.root} at {url}/ (the API is described at {url}/docs)")
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def without_exception_message(record: logging.LogRecord) -> bool:
    """Log only an exception's type and stack, since its message may quote a shopper's measurements."""
    if record.exc_info and (kind := record.exc_info[0]):
        record.exc_text = "".join(traceback.format_tb(record.exc_info[2])) + kind.__name__
        record.exc_info = None
    return True
