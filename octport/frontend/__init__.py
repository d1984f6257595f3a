"""From the .m files of a directory to IR."""
