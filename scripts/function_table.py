"""Rewrite the generated part of docs/supported.md from the code.

python scripts/function_table.py
"""

from collections import defaultdict
from pathlib import Path

from octport.runtime import builtin_index, unsupported

PAGE = Path(__file__).parent.parent / "docs" / "supported.md"
MARK = "<!-- The rest is written by scripts/function_table.py. -->\n"
# Each topic, with the modules or packages under builtins/ that make it up.
TOPICS = {
    "Arrays, operators and classes": "core",
    "Elementwise mathematics": "elementwise rounding coordinates trigonometry special_functions "
    "number_theory",
    "Sums, sorting and sets": "reductions grouping sorting sets",
    "Statistics and random numbers": "statistics quantiles moving_statistics ranking "
    "random_numbers",
    "Linear algebra": "linear_algebra norms products factorizations least_squares "
    "matrix_predicates special_matrices",
    "Polynomials, interpolation and geometry": "polynomials interpolation geometry",
    "Calculus and solvers": "differences solvers",
    "Signals": "fourier signals",
    "Text and display": "text",
    "Cells, structs and maps": "collections",
    "Errors and assertions": "errors assertions",
    "Files and directories": "files",
    "Plots": "plotting",
    "Time, terminal and system": "clock dates calendar_times preferences console system",
    "Workspaces, evaluation and the path": "execution",
}
_TOPIC_OF = {module: topic for topic, modules in TOPICS.items() for module in modules.split()}


def group_names_by_topic() -> dict[str, list[str]]:
    names = defaultdict(list)
    for name in builtin_index.get_names():
        function = builtin_index.get_implementation(name)
        if not function.__doc__.startswith("Not supported"):
            _, layer, module, *_ = function.__module__.split(".")
            names[_TOPIC_OF[module if layer == "builtins" else layer]].append(name)
    return names


def _format_row(label: str, names: list[str]) -> str:
    return f"| {label} | {' '.join(f'`{name}`' for name in sorted(names, key=str.lower))} |\n"


def format_page() -> str:
    topics = group_names_by_topic()
    parts = [
        PAGE.read_text("utf-8").partition(MARK)[0] + MARK,
        "\n## Out of scope\n\n| Reason | Such as |\n|---|---|\n",
        *(
            _format_row(r[0].upper() + r[1:], names.split())
            for r, names in unsupported.OUT_OF_SCOPE.items()
        ),
        f"\n## Functions\n\nThere are {sum(map(len, topics.values()))}, counting aliases. ",
        "In Python, `help(oc.name)` describes each.\n\n| Topic | Functions |\n|---|---|\n",
        *(_format_row(topic, topics[topic]) for topic in TOPICS),
    ]
    return "".join(parts)


if __name__ == "__main__":
    PAGE.write_text(format_page(), "utf-8", newline="\n")
