"""Where the synthetic examples lie."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# A wheel carries the repository's examples inside the package.
SYNTHETIC = PACKAGE / "examples" if (PACKAGE / "examples").is_dir() else PACKAGE.parent / "examples"
