"""A migrated project's `pyproject.toml`, README and `.gitignore`."""

import importlib.metadata
import json
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

_DISTRIBUTIONS = {"PIL": "pillow", "mpl_toolkits": "matplotlib", "sklearn": "scikit-learn"}
_MAX_LISTED_SCRIPTS = 20
GITIGNORE = ".venv/\n__pycache__/\n.ipynb_checkpoints/\n"


class ProjectLayout(NamedTuple):
    name: str
    packages: set[str]  # top-level; neither the project's own modules nor the standard library
    scripts: list[Path]
    modules: list[Path]
    exact_modules: list[Path]
    helper_modules: list[Path]
    test_directory: Path | None


def format_pyproject(layout: ProjectLayout) -> str:
    requirements = sorted(set(map(_format_requirement, layout.packages)))
    lines = [
        "[project]",
        f'name = "{_normalize_name(layout)}"',
        'version = "0.1.0"',
        'readme = "README.md"',
        f'requires-python = ">={sys.version_info.major}.{sys.version_info.minor}"',
        f"dependencies = {_format_array(requirements)}",
    ]
    if layout.test_directory:
        test_requirements = map(_format_requirement, {"numpy"} - layout.packages)
        lines += [
            "\n[dependency-groups]",
            f"dev = {_format_array([*test_requirements, 'pytest>=9'])}",
            "\n[tool.pytest]",
            f'testpaths = ["{layout.test_directory}"]',
        ]
    has_root_modules = any(len(path.parts) == 1 for path in layout.modules)
    lines += [
        '\n[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"',
        "\n[tool.hatch.build.targets.wheel]",
        'include = ["/*.py"]' if has_root_modules else "bypass-selection = true",
    ]
    if any(" @ " in requirement for requirement in requirements):
        lines.append("\n[tool.hatch.metadata]\nallow-direct-references = true")
    # With this table, ruff sorts imports alike from whichever directory it is run.
    # It also formats Markdown, which is the user's own text, in any encoding.
    lines.append('\n[tool.ruff]\nline-length = 88\nextend-exclude = ["*.md"]')
    return "\n".join(lines) + "\n"


def _normalize_name(layout: ProjectLayout) -> str:
    name = "-".join(re.findall("[a-z0-9]+", layout.name.lower())) or "coursework"
    is_taken = name in {*layout.packages, *_DISTRIBUTIONS.values(), "numpy", "pytest", "hatchling"}
    return f"{name}-coursework" if is_taken else name


def _format_array(items: Iterable[str]) -> str:
    lines = "".join(f"    {json.dumps(item, ensure_ascii=False)},\n" for item in items)
    return f"[\n{lines}]" if lines else "[]"


def _format_requirement(package: str) -> str:
    """At least the release that the code was verified with."""
    name = _DISTRIBUTIONS.get(package, package)
    try:
        distribution = importlib.metadata.distribution(name)
    except importlib.metadata.PackageNotFoundError:
        return name
    # An octport that did not come from an index may not be on one.
    if name == "octport" and (origin := distribution.origin):
        version_control = getattr(origin, "vcs_info", None)
        if version_control:
            return f"{name} @ {version_control.vcs}+{origin.url}@{version_control.commit_id}"
        return f"{name} @ {origin.url}"
    return f"{name}>={'.'.join(distribution.version.split('.')[:2])}"


def format_readme(layout: ProjectLayout, original: str) -> str:
    """`original` is the README of the sources, if they have one."""
    heading = "## Running the Python version" if original else f"# {_escape(layout.name)}"
    commands = ["pip install ." + " pytest" * bool(layout.test_directory)]
    if any(path.suffix == ".ipynb" for path in layout.scripts):
        commands[0] += " notebook"
    commands += ["pytest"] * bool(layout.test_directory)
    commands += filter(str.isprintable, _format_run_commands(layout.scripts[:1]))
    paragraphs = [
        original.strip(),
        heading,
        "Migrated from Octave with octport. Each `name.m` became `name.py`. Vectors are 1-D "
        "arrays,\nand a function returns all its outputs.",
        "\n".join(["```sh", *commands, "```"]),
    ]
    if len(layout.scripts) > 1:
        paragraphs.append("Run each script in its own directory:")
        paragraphs.append(_format_list(layout.scripts))
    if layout.test_directory:
        paragraphs.append(
            f"`{layout.test_directory}/` compares the code with results recorded from the original."
        )
    if layout.helper_modules:
        paragraphs.append(
            f"`{layout.helper_modules[0].name}` has the few Octave functions that NumPy lacks."
        )
    if layout.exact_modules:
        paragraphs.append("These files import octport, and hold vectors as 2-D arrays:")
        paragraphs.append(_format_list(layout.exact_modules))
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _format_run_commands(scripts: list[Path]) -> Iterable[str]:
    for script in scripts:
        if script.parent.parts:
            yield f"cd {_quote(script.parent.as_posix())}"
        program = "jupyter notebook" if script.suffix == ".ipynb" else "python"
        yield f"{program} {_quote(script.name)}"


def _quote(name: str) -> str:
    return shlex.quote(f"./{name}" if name.startswith("-") else name)


def _format_list(paths: list[Path]) -> str:
    lines = [f"- {_escape(path.as_posix())}" for path in paths[:_MAX_LISTED_SCRIPTS]]
    if len(paths) > _MAX_LISTED_SCRIPTS:
        lines.append(f"- and {len(paths) - _MAX_LISTED_SCRIPTS} more")
    return "\n".join(lines)


def _escape(name: str) -> str:
    """So that a name cannot become Markdown. An underscore within a word is harmless."""
    printable = "".join(character if character.isprintable() else "?" for character in name)
    return re.sub(r"[\\`*\[\]<>&|~#$]|(?<![^\W_])_", r"\\\g<0>", printable)
