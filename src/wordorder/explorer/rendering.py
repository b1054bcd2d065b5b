"""From a visit to HTML. Templates escape everything but figures, which escape their own text."""

import math
from importlib import resources
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wordorder import markup
from wordorder.explorer.evidence import direction_of
from wordorder.explorer.subjects import Subject
from wordorder.explorer.visits import Visit, WebPage
from wordorder.grammar.classes import label
from wordorder.grammar.wording import in_plain_words
from wordorder.render.figures.plots import Plot
from wordorder.text import counted

_TEMPLATES = Environment(
    loader=PackageLoader("wordorder.explorer"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "number": "{:,}".format,
    "counted": counted,
    "label": label,
    "percent": lambda it: "under 0.1%" if it < 0.001 else "over 99.9%" if 0.999 < it < 1 - 1e-9 else f"{it:.1%}",
    "odds": lambda margin: f"{math.exp(min(margin, 30)):,.{int(margin < 2.3)}f} to 1",
    "in_plain_words": in_plain_words,
    "svg": lambda figure: Markup(figure.to_svg(links=True)),
    "titled": lambda figure: figure.titled() if isinstance(figure, Plot) else figure,
    "direction": lambda text: direction_of([text]),
    "sentence": lambda text: text[:1].upper() + text[1:],
}


def content(subject: Subject, visit: Visit, template: str, page: WebPage) -> Markup:
    """The main part of a page."""
    language = subject.evidence.language if subject.evidence else ""
    return filled(template, subject=subject, visit=visit, title=page.title, language=language, **page.content)


def filled(template: str, /, **values: Any) -> Markup:
    """A template with these values."""
    return Markup(markup.visible(_TEMPLATES.get_template(f"{template}.html").render(values)))


def static_text(name: str) -> Markup:
    """The style sheet or the script."""
    return Markup((resources.files("wordorder.explorer") / "static" / name).read_text("utf-8"))
