"""The table on standard output, and progress on standard error."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from octport.check.pairs import Pair
from octport.check.reports import format_summary
from octport.check.reports.console import Screen
from octport.check.results import Result, Verdict

VERDICT_STYLES = {
    Verdict.IDENTICAL: "green",
    Verdict.CLOSE: "green",
    Verdict.SENSITIVE: "cyan",
    Verdict.UNCHECKED: "yellow",
    Verdict.DIFFERS: "bold red",
    Verdict.FAILED: "bold red",
}
_QUIET_SECONDS = 3  # off a terminal, a run this short reports no progress


def show_results(results: Sequence[Result], title: str = "") -> None:
    """The details of what did not plainly pass, then the table, which stays in view."""
    console = Screen()
    text = console.text
    table = create_table("File", "Verdict", "Details")
    table.title, table.title_justify = text(title, "bold"), "left"
    for result in results:
        style = VERDICT_STYLES[result.verdict]
        if result.findings or result.traceback:
            heading, _, details = replace(result, reason="").describe().partition("\n")
            console.print(text(heading, style), text(details + "\n"), sep="\n", soft_wrap=True)
        table.add_row(text(result.name), text(result.verdict, style), text(_format_details(result)))
    print_table(console, table)
    notes: dict[str, list[str]] = {}
    for result in results:
        for note in [] if result.findings or result.traceback else result.notes:
            notes.setdefault(note, []).append(result.name)
    for note, names in notes.items():
        console.print(text(f"note on {', '.join(names)}: {note}", "dim"), soft_wrap=True)
    console.print(text(format_summary(results), "bold"))


def create_table(*headings: str) -> Table:
    """Only the first and the last column wrap."""
    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False)
    table.columns[0].overflow = table.columns[-1].overflow = "fold"
    for column in table.columns[1:-1]:
        column.no_wrap = True
    return table


def print_table(console: Console, table: Table) -> None:
    """Without trailing spaces, and with a blank line after it."""
    with console.capture() as captured:
        console.print(table)
    for line in [*captured.get().splitlines(), ""]:
        console.print(Text.from_ansi(line.rstrip()), soft_wrap=True)


def _format_details(result: Result) -> str:
    if not result.verdict.passes:
        return result.reason
    reason = result.reason.partition(";")[0]  # the evidence stands above the table
    return "; ".join(filter(None, [result.describe_compared(), reason, result.convention]))


@contextmanager
def display_progress() -> Iterator[Callable[[int, int, str, str], None]]:
    """Gives a function of the completed count, the total, the bar's text and a line to log.

    It may be called from any thread. The line is printed only where there can be no bar.
    """
    console = Screen(stderr=True)
    names = TextColumn("{task.description}", markup=False)
    columns = (BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn(), names)
    bar = Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task, started = bar.add_task("", total=None), time.monotonic()

    def display(completed: int, total: int, description: str, line: str) -> None:
        bar.update(
            task, completed=completed, total=total, description=console.text(description).plain
        )
        if line and bar.disable and time.monotonic() - started > _QUIET_SECONDS:
            console.print(console.text(f"[{completed}/{total}] {line}"), soft_wrap=True)

    with bar:
        yield display


@contextmanager
def progress(total: int) -> Iterator[Callable[[Pair, Result | None], None]]:
    """Gives the function to call, from any thread, when a pair starts (None) and when it ends."""
    running: dict[Pair, str] = {}
    lock, completed = threading.Lock(), 0

    def report(pair: Pair, result: Result | None) -> None:
        nonlocal completed
        with lock:
            if result is None:
                running[pair] = pair.name
            else:
                del running[pair]
                completed += 1
            line = f"{pair.name}: {result.verdict}" if result and total > 1 else ""
            display(completed, total, ", ".join(running.values()), line)

    with display_progress() as display:
        yield report
