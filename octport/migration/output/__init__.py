"""The files of a migrated project, and updating them without losing the user's edits."""
