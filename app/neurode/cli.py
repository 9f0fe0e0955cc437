"""The `neurode` command."""

import atexit
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from neurode.problems import Problem

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

_Document = Annotated[Path, typer.Argument(help="A document's JSON file.")]
_AsJson = Annotated[bool, typer.Option("--json", help="Print the API's reply instead of tables.")]
_DataDir = Annotated[Path | None, typer.Option(help="Where Neurode keeps its files.")]
_BAD_INPUT, _DIVERGED = 1, 3


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        # Typer ends quietly when the reader of a pipe has seen enough.
        raise
    except (Problem, OSError) as error:
        said = (
            ": ".join(map(str, filter(None, (error.filename, error.strerror))))
            if isinstance(error, OSError)
            else error
        )
        typer.echo(f"neurode: {said}", err=True)
        raise typer.Exit(_BAD_INPUT) from None


@app.callback()
def neurode() -> None:
    """Draw a neural network, run it, and train it one explained step at a time."""
    # Imports, large requests and traces make millions of objects without cycles, which the garbage
    # collector would walk again and again, and once more at the exit.
    gc.set_threshold(500_000, 50, 50)
    atexit.register(gc.freeze)


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(help="8000 unless given; 0 picks a free one.")] = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on. 0.0.0.0 opens it to the network.")
    ] = None,
    allowed_host: Annotated[
        list[str] | None, typer.Option(help="Another name that browsers may use for it. Repeatable.")
    ] = None,
    allowed_origin: Annotated[
        list[str] | None, typer.Option(help="A site whose pages may call the API. Repeatable.")
    ] = None,
    data_dir: _DataDir = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
    classroom: Annotated[
        bool, typer.Option("--classroom", help="Open it to the local network, with rooms.")
    ] = False,
) -> None:
    """Serve the workbench and the API. Each option also has a NEURODE_* variable."""
    given = {
        "PORT": port,
        "HOST": host,
        "ALLOWED_HOST": ",".join(allowed_host) if allowed_host else None,
        "ALLOWED_ORIGIN": ",".join(allowed_origin) if allowed_origin else None,
        "DATA_DIR": data_dir,
        "CLASSROOM": classroom or None,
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


@app.command()
def forward(
    document: _Document,
    data: Annotated[Path | None, typer.Argument(help="A table of inputs. Else the document's own.")] = None,
    as_json: _AsJson = False,
) -> None:
    """Run a network on rows of inputs."""
    from neurode.commands.forward import show_forward  # noqa: PLC0415

    with _reporting():
        show_forward(document, data, as_json)


@app.command()
def train(
    document: _Document,
    data: Annotated[Path | None, typer.Argument(help="A table to train on. Else the document's own.")] = None,
    epochs: Annotated[int | None, typer.Option(min=0, help="Instead of the document's.")] = None,
    steps: Annotated[int, typer.Option(min=0, help="Work out this many steps, from the first.")] = 0,
    out: Annotated[Path | None, typer.Option(help="Save the trained document here.")] = None,
    as_json: _AsJson = False,
) -> None:
    """Train a document. The exit code is 3 if the run diverges."""
    from neurode.commands.train import show_training  # noqa: PLC0415

    with _reporting():
        reply = show_training(document, data, epochs, steps, out, as_json)
    if reply["stopped"] == "diverged":
        raise typer.Exit(_DIVERGED)


@app.command()
def export(
    context: typer.Context,
    format: Annotated[
        str,
        typer.Argument(
            help="svg, tikz, latex, markdown, print, table, csv, xlsx, html, python, onnx, "
            "weights or results."
        ),
    ],
    document: _Document,
    data: Annotated[Path | None, typer.Argument(help="A table to train on. Else the document's own.")] = None,
    out: Annotated[Path | None, typer.Option(help="The file to write, instead of standard output.")] = None,
    step: Annotated[
        str | None,
        typer.Option(help="A diagram, program, weights or results after so many steps, or at the end."),
    ] = None,
    phase: Annotated[int | None, typer.Option(help="A diagram shows so many phases of its step.")] = None,
    row: Annotated[
        int | None, typer.Option(help="A diagram shows a forward pass on this row, from 0.")
    ] = None,
    start: Annotated[
        int | None, typer.Option(help="The first step of a solution, table or replay, from 0.")
    ] = None,
    count: Annotated[int | None, typer.Option(help="How many steps they hold.")] = None,
    neuron: Annotated[
        str | None, typer.Option(help="The neuron that is worked out in a large network.")
    ] = None,
    neurons: Annotated[
        str | None, typer.Option(help="What a neuron holds: auto, split, named or map.")
    ] = None,
    structure_only: Annotated[
        bool, typer.Option("--structure-only", help="A diagram without a row's values.")
    ] = False,
    language: Annotated[str | None, typer.Option(help="en or id.")] = None,
    notation: Annotated[str | None, typer.Option(help="plain, lectureA, lectureB or hagan.")] = None,
    decimals: Annotated[int | None, typer.Option(help="4 unless given.")] = None,
    mark: Annotated[str | None, typer.Option(help="The decimal mark: auto, point or comma.")] = None,
    theme: Annotated[str | None, typer.Option(help="light or dark.")] = None,
) -> None:
    """Write a diagram, a worked solution, a workbook, a replay, a program, the weights or the results."""
    view = {key: value for key, value in context.params.items() if value is not None}
    view = {key: value for key, value in view.items() if key not in ("format", "document", "data", "out")}
    from neurode import local  # noqa: PLC0415
    from neurode.exports import formats  # noqa: PLC0415

    with _reporting():
        content = formats.export(local.load(document, data), format, view)
        if out:
            out.write_bytes(content)
        else:
            typer.echo(content, nl=False)


@app.command()
def backup(
    target: Annotated[Path, typer.Argument(help="The new file to write.")], data_dir: _DataDir = None
) -> None:
    """Copy the saved networks to one file, also while the server runs."""
    from neurode.settings import Settings  # noqa: PLC0415
    from neurode.storage.database import Database  # noqa: PLC0415

    with _reporting():
        Database(Settings(data_dir=data_dir) if data_dir else Settings()).back_up(target)
    typer.echo(f"Backed up to {target}")
