"""One self-contained web page: no script, and nothing that is fetched."""

import base64
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import OctaveLexer, PythonLexer

from octport.check.reports import format_summary
from octport.check.results import FailingInput, FigurePair, Finding, Picture, Result
from octport.diagnostics import SourceError
from octport.runtime.disk import replace_file
from octport.syntax.source import read_source
lazy from octport.check.reports.pictures import draw

_CONTENT_SECURITY_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_MAX_LINE_COUNT = 3000


def write_page(path: Path, results: Sequence[Result], title: str) -> None:
    """Raises `OctaveError` if it cannot, and leaves an earlier page whole."""
    replace_file(str(path), [to_html(results, title)], "--html")


def to_html(results: Sequence[Result], title: str = "octport check") -> bytes:
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    style += "\n".join(HtmlFormatter(style="default").get_token_style_defs(".source"))
    rows = "".join(
        f'<tr><td><a href="#pair-{number}">{escape(result.name)}</a></td>'
        f"<td>{_render_badge(result)}</td>"
        f"<td>{escape(result.describe_compared())}</td><td>{escape(result.reason)}</td></tr>\n"
        for number, result in enumerate(results, 1)
    )
    sections = "\n".join(
        _render_section(number, result) for number, result in enumerate(results, 1)
    )
    page = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_CONTENT_SECURITY_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{style}</style>
</head>
<body>
<h1>{escape(title)}</h1>
<p class="summary">{format_summary(results)}</p>
<table>
<tr><th>File</th><th>Verdict</th><th>Compared</th><th>Details</th></tr>
{rows}</table>
{sections}
</body>
</html>
"""
    return page.encode("utf-8", "replace")


def _render_badge(result: Result) -> str:
    return f'<span class="verdict {result.verdict}">{result.verdict}</span>'


def _render_section(number: int, result: Result) -> str:
    mismatches = [finding for finding in result.findings if not finding.verdict.passes]
    local_mismatches = [finding for finding in mismatches if finding.file in (None, result.source)]
    sources = _render_source(
        result.source, [finding.line for finding in local_mismatches], result.unreached_lines
    )
    sources += _render_source(result.port, [finding.port_line for finding in local_mismatches])
    other_files = dict.fromkeys(
        finding.file for finding in mismatches if finding not in local_mismatches and finding.line
    )
    for file in other_files:
        sources += _render_source(
            file, [finding.line for finding in mismatches if finding.file == file]
        )
    notes = [f"Called with {result.convention}."] if result.convention else []
    parts = [
        f"<p>{escape(result.reason)}</p>" if result.reason else "",
        f"<pre>{escape(result.traceback)}</pre>" if result.traceback else "",
        *(_render_finding(finding, result.source) for finding in result.findings),
        _render_failing_input(result.failing_input) if result.failing_input else "",
        *(f'<p class="note">{escape(note)}</p>' for note in notes + result.notes),
        f'<div class="sides">{sources}</div>',
        *map(_render_figures, result.figures),
    ]
    state = " open" if result.findings or result.figures or not result.verdict.passes else ""
    return (
        f"<details{state}><summary><h2>{escape(result.name)}</h2> {_render_badge(result)}</summary>"
        f'<div id="pair-{number}">{"".join(parts)}</div></details>'
    )


def _render_finding(finding: Finding, source: Path) -> str:
    return f'<pre class="finding {finding.verdict}">{escape(finding.describe(source))}</pre>'


def _render_failing_input(failing: FailingInput) -> str:
    forms = {"Octave": failing.octave, "Python": failing.python, "Again": failing.command}
    items = "".join(
        f"<dt>{label}</dt><dd><code>{escape(code)}</code></dd>"
        for label, code in forms.items()
        if code
    )
    return f"<p>Failing input: {escape(failing.origin)}</p><dl>{items}</dl>"


def _render_source(
    path: Path | None, marked: Iterable[int | None], unreached: Iterable[int] = ()
) -> str:
    if path is None:
        return '<figure class="source"><figcaption>No port</figcaption></figure>'
    try:
        lines = read_source(path).rstrip("\n").split("\n")
    except (OSError, SourceError) as error:
        lines = [f"% {error}"]
    lexer = (PythonLexer if path.suffix == ".py" else OctaveLexer)(stripnl=False)
    code = highlight("\n".join(lines[:_MAX_LINE_COUNT]), lexer, HtmlFormatter(nowrap=True))
    classes: dict[int | None, str] = dict.fromkeys(unreached, " class=unreached")
    classes |= dict.fromkeys(marked, " class=marked")
    items = "".join(
        f"<li{classes.get(number, '')}>{line or ' '}</li>"
        for number, line in enumerate(code.removesuffix("\n").split("\n"), 1)
    )
    truncation_note = (
        f" (the first {_MAX_LINE_COUNT:,} lines)" if len(lines) > _MAX_LINE_COUNT else ""
    )
    caption = f"<figcaption>{escape(path.name)}{truncation_note}</figcaption>"
    return f'<figure class="source">{caption}<ol>{items}</ol></figure>'


def _render_figures(pair: FigurePair) -> str:
    sides = {"Octave": pair.octave, "Python": pair.python}
    pictures = "".join(
        _render_picture(f"{side}: {pair.title}", picture) for side, picture in sides.items()
    )
    return f'<div class="sides">{pictures}</div>'


def _render_picture(caption: str, picture: Picture | None) -> str:
    if picture is None:
        body = '<p class="note">This side has no such figure.</p>'
    else:
        data = base64.b64encode(draw(picture.data)).decode()
        body = f'<img alt="{escape(caption)}" src="data:image/png;base64,{data}">'
    return f"<figure><figcaption>{escape(caption)}</figcaption>{body}</figure>"
