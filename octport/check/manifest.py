"""The file in a migrated project that states how its Python corresponds to the `.m` files."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from octport.backends.numpy.interface import ContainerLayout, Signature
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.check.notebooks import NOTEBOOK_SUFFIX

MANIFEST_NAME = "octport-manifest.json"
MANIFEST_VERSION = 1


class ManifestError(ValueError):
    """A manifest is damaged, or is of a later version."""


@dataclass(frozen=True)
class ManifestEntry:
    """One Python file of the project."""

    path: str  # relative to the manifest, with `/`
    source_name: str  # of the `.m` file
    level: str
    input_lines: tuple[str, ...] = ()  # the answers to `input`
    # Of a function. With no signature, it takes and returns values as Octave has them.
    signatures: tuple[Signature, ...] = ()
    containers: ContainerLayout = field(default_factory=ContainerLayout)
    checked_by: tuple[str, ...] = ()  # the scripts beside it, if it cannot be called on its own
    # Of a script, by Octave's names
    renamed: Mapping[str, str] = field(default_factory=dict)
    zero_based: frozenset[str] = frozenset()
    absent: frozenset[str] = frozenset()

    def find_file(self, directory: Path) -> Path:
        """Its path in `directory`: that of a notebook, if there is only that."""
        file = directory / Path(self.path).name
        notebook = file.with_suffix(NOTEBOOK_SUFFIX)
        return notebook if notebook.is_file() and not file.is_file() else file


def format_manifest(entries: Iterable[ManifestEntry], oracle_name: str) -> str:
    files = {entry.path: _encode_entry(entry) for entry in entries}
    document = {"version": MANIFEST_VERSION, "oracle": oracle_name, "files": files}
    return json.dumps(document, indent=2) + "\n"


def find_entry(port: Path) -> ManifestEntry | None:
    """The entry of the file `port` in the nearest manifest above it."""
    port = port.resolve()
    entries = list_entries(port.parent)
    return next((entry for entry in entries if entry.find_file(port.parent) == port), None)


def list_entries(port_directory: Path) -> list[ManifestEntry]:
    """The entries of the files directly in `port_directory`."""
    port_directory = port_directory.resolve()
    for root in (port_directory, *port_directory.parents):
        if (file := root / MANIFEST_NAME).is_file():
            entries = _parse_manifest(file, file.read_bytes())
            return [entry for entry in entries if (root / entry.path).parent == port_directory]
    return []


@lru_cache(maxsize=4)
def _parse_manifest(file: Path, data: bytes) -> list[ManifestEntry]:
    try:
        document = json.loads(data)
        if (version := document["version"]) == MANIFEST_VERSION:
            return [_decode_entry(path, fields) for path, fields in document["files"].items()]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
        raise ManifestError(f"{file} is not a valid manifest: {cause}") from None
    raise ManifestError(
        f"{file} has version {version!r}, and this octport reads version {MANIFEST_VERSION}"
    )


def _encode_entry(entry: ManifestEntry) -> dict[str, Any]:
    """Empty fields are left out."""
    fields = {
        "source": entry.source_name,
        "level": entry.level,
        "input": entry.input_lines,
        "signatures": [
            {name: [*map(_format_representation, part)] for name, part in item._asdict().items()}
            for item in entry.signatures
        ],
        "matrix_fields": sorted(entry.containers.matrix_fields),
        "vector_fields": sorted(entry.containers.vector_fields),
        "cells_hold_matrices": entry.containers.cells_hold_matrices,
        "checked_by": entry.checked_by,
        "renamed": dict(sorted(entry.renamed.items())),
        "zero_based": sorted(entry.zero_based),
        "absent": sorted(entry.absent),
    }
    return {key: value for key, value in fields.items() if value}


def _decode_entry(path: str, fields: dict[str, Any]) -> ManifestEntry:
    signatures = (
        Signature(*(tuple(map(_parse_representation, item[name])) for name in Signature._fields))
        for item in fields.get("signatures", ())
    )
    containers = ContainerLayout(
        frozenset(fields.get("matrix_fields", ())),
        frozenset(fields.get("vector_fields", ())),
        fields.get("cells_hold_matrices", False),
    )
    return ManifestEntry(
        path,
        fields["source"],
        fields["level"],
        tuple(fields.get("input", ())),
        tuple(signatures),
        containers,
        tuple(fields.get("checked_by", ())),
        dict(fields.get("renamed", {})),
        frozenset(fields.get("zero_based", ())),
        frozenset(fields.get("absent", ())),
    )


def _format_representation(representation: Representation) -> str:
    """Such as "numeric column float" and "text row"."""
    return " ".join(representation).rstrip()


def _parse_representation(text: str) -> Representation:
    kind, shape, *dtype = text.split(maxsplit=2)
    return Representation(Kind(kind), Shape(shape), *dtype)
