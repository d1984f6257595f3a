"""`octport check`."""

import sys
from pathlib import Path

import click

from octport.check.results import DEFAULT_TIMEOUT, EXIT_UNCHECKED, get_exit_status
from octport.runtime.errors import OctaveError
lazy from octport.bridge import OctaveNotFound
lazy from octport.check.pairs import PairingError, find_pairs, get_kind
lazy from octport.check.reports import terminal
lazy from octport.check.reports.as_json import to_json
lazy from octport.check.reports.page import write_page
lazy from octport.check.runner import check_pairs


def _validate_html_path(
    context: click.Context, option: click.Parameter, path: Path | None
) -> Path | None:
    """Refuse now what would lose a source file, or the results of a long run."""
    if path and path.exists() and path.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter(f"{path} exists and is not a web page, so it is not overwritten")
    if path and not path.absolute().parent.is_dir():
        raise click.BadParameter(f"there is no directory {path.parent}")
    return path


@click.command("check")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.argument("port", required=False)
@click.option(
    "--args",
    "arguments",
    multiple=True,
    metavar="EXPRESSIONS",
    help="A function's arguments, in Octave, in place of the scripts' calls. May be repeated.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=DEFAULT_TIMEOUT,
    show_default=True,
    metavar="S",
    help="The timeout in seconds for each file.",
)
@click.option(
    "--html",
    "html_path",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_validate_html_path,
    help="Also write a web page with both sources, the differences and the figures.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the table.")
def command(
    path: Path,
    port: str | None,
    arguments: tuple[str, ...],
    timeout: float,
    html_path: Path | None,
    as_json: bool,
) -> None:
    """Run .m files in Octave and their ports in Python, and compare.

    PATH is a .m file or a directory. PORT is a .py file, a directory or an importable module; by
    default it is the .py of the same name, or the one under PATH that defines the function. Both
    sides run in scratch copies.

    The exit status is 0 if every file passes, 1 if one differs or failed, and 3 if one could not
    be checked.

    \b
    Examples:
      octport check my-ex1 --html report.html
      octport check my-ex1/computeCost.m cost.py
      octport check sigmoid.m --args "[-1 0; 2 3]"
    """
    if arguments and (path.is_dir() or get_kind(path) != "function"):
        raise click.UsageError("--args needs PATH to be one function file")
    try:
        pairs = find_pairs(path, port)
        with terminal.progress(len(pairs)) as report:
            results = check_pairs(pairs, timeout, arguments, report)
    except PairingError as error:
        raise click.UsageError(str(error)) from None
    except OctaveNotFound as error:
        click.echo(error, err=True)
        sys.exit(EXIT_UNCHECKED)

    if as_json:
        click.echo(to_json(results))
    else:
        terminal.show_results(results)
    if html_path:
        try:
            write_page(html_path, results, f"octport check {path.resolve().name}")
        except OctaveError as error:
            raise click.ClickException(str(error)) from None
        click.echo(f"Wrote {html_path}", err=True)
    sys.exit(get_exit_status(results))
