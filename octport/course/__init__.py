"""Hand-written ports of the Machine Learning course's exercises, under the course's own names.

Each `.m` file in `octave_scripts/EXERCISE/` has a port of the same name in `EXERCISE/` here.
"""

from pathlib import Path

# Each exercise's driver scripts, in the order of the course.
DRIVERS = {
    "tutorial": ["tutorial"],
    "notes": ["notes"],
    "ex1": ["ex1", "ex1_multi"],
    "ex2": ["ex2", "ex2_reg"],
    "ex3": ["ex3", "ex3_nn"],
    "ex4": ["ex4"],
    "ex5": ["ex5"],
    "ex6": ["ex6", "ex6_spam"],
    "ex7": ["ex7", "ex7_pca"],
    "ex8": ["ex8", "ex8_cofi"],
}


def octave_folder(exercise: str) -> Path:
    """The folder with an exercise's `.m` files and sample data."""
    package = Path(__file__).parent.parent
    # A wheel has it inside the package, and a checkout beside it.
    root = package if (package / "octave_scripts").is_dir() else package.parent
    return root / "octave_scripts" / exercise


def data_files(exercise: str) -> list[Path]:
    """An exercise's sample data."""
    files = octave_folder(exercise).iterdir()
    return sorted(path for path in files if path.suffix in (".txt", ".mat", ".png"))
