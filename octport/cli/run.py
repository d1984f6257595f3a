"""`octport run`."""

import os
import sys
from pathlib import Path

import click

from octport.cli.port import encoding_option
from octport.syntax.coursework import has_source_suffix, is_source
lazy from octport.diagnostics import SourceError
lazy from octport.execution import describe_error, run_script, scripts
lazy from octport.execution.unedited_ports import choose_file
lazy from octport.runtime import figures


@click.command("run")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--seed", type=click.IntRange(0), metavar="N", help="As rand('state', N); randn('state', N)."
)
@click.option(
    "--figures",
    "figure_directory",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save the figures here, and open no windows.",
)
@click.option("--no-figures", is_flag=True, help="Draw nothing.")
@encoding_option
def command(
    file: Path,
    seed: int | None,
    figure_directory: Path | None,
    no_figures: bool,
    encoding: str | None,
) -> None:
    """Run a .py port, or a .m file ported on the fly, in its own directory.

    \b
    Example:
      octport run ex1/ex1.m --seed 1 --figures plots
    """
    if file.suffix != ".py" and not has_source_suffix(file):
        raise click.UsageError(f"{file} is neither a .m nor a .py file")
    if has_source_suffix(file) and not is_source(file):
        raise click.UsageError(f"{file} belongs to the course's uploader, or is hidden")
    scripts.use_octave_streams()
    figures.configure(figure_directory and figure_directory.resolve(), not no_figures, file.stem)
    sys.argv = [str(file)]
    error_message = None
    try:
        path = Path(os.path.abspath(file))
        is_port = not has_source_suffix(path)
        run_script(choose_file(path) if is_port else path, seed, encoding, path.parent)
    except BrokenPipeError:
        raise  # click ends quietly when the reader has gone
    except Exception as error:
        error_message = str(error) if isinstance(error, SourceError) else describe_error(error)
    sys.stdout.flush()
    if error_message:
        click.echo(error_message.encode("utf-8", "replace").decode(), err=True)
    os.chdir(file.resolve().parent)
    figures.finish()
    sys.exit(1 if error_message else 0)
