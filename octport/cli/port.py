"""`octport port`."""

import codecs
import sys
from pathlib import Path

import click

from octport.diagnostics import SourceError
lazy from octport.porting import ir_dump, writer
lazy from octport.syntax import coursework


def _validate_encoding(
    context: click.Context, option: click.Parameter, name: str | None
) -> str | None:
    try:
        return name and b"".decode(name) + codecs.lookup(name).name
    except LookupError:
        raise click.BadParameter(
            f"{name} is not a text encoding; try gbk, cp1251 or latin-1"
        ) from None


encoding_option = click.option(
    "--encoding",
    callback=_validate_encoding,
    metavar="NAME",
    help="Of the .m files.  [default: utf-8]",
)


@click.command("port")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write the ports, and copy the data files, here.",
)
@click.option("--notebook", is_flag=True, help="Write each script as a Jupyter notebook.")
@click.option(
    "--force",
    is_flag=True,
    help="Overwrite files that were edited or are not ports, keeping backups.",
)
@click.option("--dump-ir", is_flag=True, help="Print a file's typed IR, and write nothing.")
@encoding_option
def command(
    path: Path,
    output: Path | None,
    notebook: bool,
    force: bool,
    dump_ir: bool,
    encoding: str | None,
) -> None:
    """Turn foo.m into foo.py beside it, for a file or a whole tree. Nothing is run.

    A single file is ported together with the files that it calls.

    \b
    Example:
      octport port machine-learning-ex1
      octport port ex1/ex1.m -o ported --notebook
    """
    if not coursework.find_sources(path):
        raise click.UsageError(coursework.explain_no_sources(path, "port"))
    if dump_ir:
        sys.exit(_print_ir(path, encoding))
    summary = writer.port_path(path, writer.Options(output, notebook, force, encoding))
    for diagnostic in summary.diagnostics:
        _print_message(f"{diagnostic}\n")
    for file, backup in summary.backups.items():
        _print_message(f"Kept a backup of {file} as {backup.name}")
    if summary.renamed:
        _print_message(
            "Renamed: "
            + ", ".join(f"{old} -> {new}" for old, new in sorted(summary.renamed.items()))
        )
    warning_count = sum(diagnostic.severity == "warning" for diagnostic in summary.diagnostics)
    destination = f" to {output}" if output else ""
    parts = [f"Ported {_format_count(len(summary.written), 'file')}{destination}"]
    if summary.data_files:
        parts.append(f"copied {_format_count(len(summary.data_files), 'data file')}")
    if warning_count:
        parts.append(_format_count(warning_count, "warning"))
    if summary.failed:
        parts.append(f"{len(summary.failed)} failed")
    _print_message(", ".join(parts) + ".")
    sys.exit(1 if summary.failed else 0)


def _print_ir(path: Path, encoding: str | None) -> int:
    """Returns the exit status."""
    if path.is_dir():
        raise click.UsageError(f"--dump-ir takes one .m file, but {path} is a directory")
    try:
        click.echo(ir_dump.dump_ir(path, encoding), nl=False)
    except SourceError as error:
        _print_message(str(error))
        return 1
    return 0


def _format_count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _print_message(text: str) -> None:
    click.echo(text.encode("utf-8", "surrogateescape").decode("utf-8", "replace"), err=True)
