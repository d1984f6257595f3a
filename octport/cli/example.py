"""`octport example`."""

from pathlib import Path

import click

from octport.course import DRIVERS, data_files
from octport.course.examples import write_example


@click.command("example")
@click.argument("exercise", type=click.Choice(list(DRIVERS)), metavar="EXERCISE")
@click.argument("directory", required=False, type=click.Path(path_type=Path), metavar="[DIR]")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Take the course's own data from this directory, in place of the samples.",
)
def command(exercise: str, directory: Path | None, data: Path | None) -> None:
    """Copy a bundled exercise, in Octave and in Python, into a new directory.

    EXERCISE is tutorial, notes, or ex1 to ex8. DIR is named after it unless given.

    \b
    Example:
      octport example ex1 my-ex1
      octport run my-ex1/ex1.py
    """
    directory = directory or Path(exercise)
    try:
        written = write_example(exercise, directory, data)
    except OSError as error:
        raise click.ClickException(str(error)) from None
    if missing := [
        path.name for path in data_files(exercise) if directory / path.name not in written
    ]:
        click.echo(f"Not in {data}, and so not copied: {', '.join(missing)}", err=True)
    click.echo(
        f"Wrote {len(written)} files to {directory}. Try:\n"
        f'  cd "{directory}"\n'
        f"  octport run {exercise}.py\n"
        f"  octport run {exercise}.m\n"
        "  octport check ."
    )
