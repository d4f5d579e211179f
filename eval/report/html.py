"""Rendering a page that holds its own styles and scripts."""

from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


def render(package: str | None, template: str, **values: Any) -> str:
    """From the `templates` folder of `package`. Those of this package, with the common frame, are at hand too."""
    loader = ChoiceLoader([PackageLoader(str(each)) for each in (package, __package__)])
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.get_template(template).render(
        inline=lambda name: Markup(loader.get_source(environment, name)[0]), **values
    )
