"""The lessons' sliders. Each function returns a picture that follows its controls.

`widgets.name` is the function of that name in one of this folder's files.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from helpers.text import tr


def __getattr__(name: str) -> Any:
    if not name.startswith("_"):
        for file in iter_modules(__path__):
            module = import_module(f"{__name__}.{file.name}")
            if getattr(getattr(module, name, None), "__module__", None) == module.__name__:
                return getattr(module, name)
    raise AttributeError(tr("widgets has no {name!r}.", name=name))
