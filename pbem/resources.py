"""Where the templates and the shipped configuration are."""

from importlib.metadata import version
from importlib.resources import files
from pathlib import Path


def _folder(name: str) -> Path:
    """A wheel has the folder inside the package; a checkout has it beside the package."""
    package = Path(str(files("pbem")))
    return package / name if (package / name).is_dir() else package.parent / name


VERSION = version("pbem")
TEMPLATES = _folder("templates")
CONFIG = _folder("config")
SHIPPED_COMPONENTS = CONFIG / "components.toml"
LANGUAGES = ("en", *sorted(path.stem for path in (CONFIG / "locales").glob("*.po")))
