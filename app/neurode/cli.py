"""The `neurode` command."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def neurode() -> None:
    """Draw a neural network, run it, and train it one explained step at a time."""


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(help="8000 unless given; 0 picks a free one.")] = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on. 0.0.0.0 opens it to the network.")
    ] = None,
    allowed_host: Annotated[
        list[str] | None, typer.Option(help="Another name that browsers may use for it. Repeatable.")
    ] = None,
    data_dir: Annotated[Path | None, typer.Option(help="Where Neurode keeps its files.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
) -> None:
    """Serve the workbench and the API. Each option also has a NEURODE_* variable."""
    given = {
        "PORT": port,
        "HOST": host,
        "ALLOWED_HOST": ",".join(allowed_host) if allowed_host else None,
        "DATA_DIR": data_dir,
        "NO_BROWSER": no_browser or None,
    }
    # Kernels choose their cache folder when they are imported, so the variables come first.
    os.environ.update({f"NEURODE_{name}": str(value) for name, value in given.items() if value is not None})
    try:
        from neurode.settings import Settings  # noqa: PLC0415

        settings = Settings()
        settings.data_dir.mkdir(parents=True, exist_ok=True)
    except ValidationError as failure:
        error = failure.errors()[0]
        raise typer.BadParameter(error["msg"], param_hint=f"NEURODE_{error['loc'][0]}".upper()) from None
    except OSError as error:
        raise typer.BadParameter(f"{error.filename}: {error.strerror}", param_hint="--data-dir") from None
    from neurode.web import server  # noqa: PLC0415

    with suppress(KeyboardInterrupt):
        server.serve(settings)
