"""The pytest suite of a migrated project, made from the oracle's recorded results."""
