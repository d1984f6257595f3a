"""`python -m octport.course.ex1 [DATA]`. A driver reads its data from the current folder."""

import runpy
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import click
import numpy as np

import octport as oc
from octport.course import DRIVERS, data_files, octave_folder
from octport.course.examples import port_file
from octport.runtime import figures
from octport.runtime.figures import viewer

_TABLE_DRIVERS = {"ex1": "ex1data1.txt", "ex1_multi": "ex1data2.txt"}
_TABLE_DRIVERS |= {"ex2": "ex2data1.txt", "ex2_reg": "ex2data2.txt"}


def command(exercise: str) -> click.Command:
    """The command line of an exercise's drivers."""

    @click.command(
        help=f"Run {' and '.join(DRIVERS[exercise])}.\n\n"
        "DATA is a folder with the course's files. For ex1 and ex2 it may also be a table of your "
        "own, with the features and then the target in each row. By default it is the samples.\n\n"
        f"\b\nExample:\n  python -m octport.course.{exercise} --figures plots",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    @click.argument("data", required=False, type=click.Path(exists=True, path_type=Path))
    @click.option(
        "--figures",
        "folder",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Save the figures here, and open no windows.",
    )
    @click.option("--no-figures", is_flag=True, help="Draw nothing.")
    def run(data: Path | None, folder: Path | None, no_figures: bool) -> None:
        figures.configure(folder and folder.resolve(), not no_figures, exercise)
        viewer.watch()  # now, so that with no display they are saved here and not beside the data
        try:
            with _working_folder(exercise, data) as (place, drivers), chdir(place):
                for driver in drivers:
                    if len(drivers) > 1:
                        print(f"== {driver} ==")
                    runpy.run_path(str(port_file(exercise, driver)))
        except (oc.OctaveError, ValueError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except ModuleNotFoundError as error:
            raise click.ClickException(
                f'{error}: install octport with its extra "course"'
            ) from None
        finally:
            figures.finish()

    return run


@contextmanager
def _working_folder(exercise: str, data: Path | None) -> Iterator[tuple[Path, list[str]]]:
    """Where to run, and which drivers."""
    if not data_files(exercise):
        if data:
            raise click.UsageError(f"{exercise} reads no data")
        yield Path.cwd(), DRIVERS[exercise]
    elif data is None or data.is_dir():
        yield data or octave_folder(exercise), DRIVERS[exercise]
    else:
        drivers = _drivers_for_table(exercise, data)
        with tempfile.TemporaryDirectory(prefix="octport-") as folder:
            for driver in drivers:
                shutil.copyfile(data, Path(folder, _TABLE_DRIVERS[driver]))
            yield Path(folder), drivers


def _drivers_for_table(exercise: str, file: Path) -> list[str]:
    """Reading the file here makes an error name it, and not its copy."""
    if exercise not in _TABLE_DRIVERS:
        names = ", ".join(path.name for path in data_files(exercise))
        raise click.UsageError(f"DATA must be the folder that holds {names}")
    table = oc.load(str(file.absolute()))
    if np.ndim(table) != 2 or table.shape[1] < 2:
        raise ValueError(f"{file} must be a table with features and then a target in each row")
    if (unusable := np.flatnonzero(~np.isfinite(table).all(axis=1))).size:
        raise ValueError(f"{file}: example {unusable[0] + 1} has a missing or infinite value")
    if exercise == "ex1":
        return ["ex1" if table.shape[1] == 2 else "ex1_multi"]
    if table.shape[1] != 3 or set(table[:, 2]) != {0, 1}:
        raise ValueError(f"{file} must have two features and a label, 0 or 1, in each row")
    return DRIVERS[exercise]
