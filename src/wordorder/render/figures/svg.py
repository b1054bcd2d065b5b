"""Figures, and the drawing that they are made with. Every text and attribute is escaped here."""

import html
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from wordorder import markup
from wordorder.output import Inputs, PathLike, format_for, write_text
from wordorder.render.figures.lettering import SIZE, wrapped

INK, MUTED, FAINT, RULE, WASH, PAPER = "#1f2933", "#5b6773", "#a4adb7", "#dde2e7", "#f4f6f8", "#fff"
BLUE, ORANGE, RED = "#2166a5", "#b45a09", "#b3261e"
PALE_BLUE = "#dbe9f6"
SERIES = (BLUE, ORANGE, "#1b7f5f", "#9c4a8f", RED, "#56a0d3", "#8a7500", MUTED)

_FONTS = "Helvetica, Arial, 'Liberation Sans', 'Noto Sans', sans-serif"
_NARROWEST = 200
_NO_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\ufffd")

Attribute = str | float | None


@dataclass(frozen=True, repr=False)
class Figure:
    """A picture that shows itself in a notebook and can be saved as SVG. `linked_body` has the explorer's links."""

    title: str
    width: float
    height: float
    body: str
    linked_body: str

    def to_svg(self, links: bool = False) -> str:
        """A document that needs no style sheet, and that can also stand inside HTML."""
        width, height = round(self.width), round(self.height)
        root = _attributes(
            xmlns="http://www.w3.org/2000/svg",
            width=width,
            height=height,
            viewBox=f"0 0 {width} {height}",
            role="group",
            aria_label=self.title,
            font_family=_FONTS,
            font_size=SIZE,
            fill=INK,
            direction="ltr",
        )
        paper = f'<rect width="100%" height="100%" fill="{PAPER}"/>'
        return f"<svg{root}>{paper}{self.linked_body if links else self.body}</svg>"

    def save(self, path: PathLike | None, inputs: Inputs = ()) -> None:
        """Write the SVG file, whole or not at all."""
        format_for(path, ["svg"])
        write_text(path, self.to_svg() + "\n", inputs)

    def _repr_html_(self) -> str:
        return f'<div style="overflow-x:auto">{self.to_svg()}</div>'

    def __repr__(self) -> str:
        return f"<Figure: {markup.terminal(self.title)}>"


class Drawing:
    """Shapes, each over the earlier ones. Keywords are SVG attributes, with `_` for `-`; None leaves one out."""

    def __init__(self) -> None:
        self._parts: list[tuple[str, str]] = []

    def text(self, x: float, y: float, text: str, anchor: str | None = None, **style: Attribute) -> None:
        """Text whose middle line is at `y`. `anchor` is "middle" or "end" where it does not start at `x`."""
        baseline = y + 0.35 * float(style.get("font_size") or SIZE)
        self._add(f"<text{_attributes(x=x, y=baseline, text_anchor=anchor, **style)}>{escaped(text)}</text>")

    def rect(self, x: float, y: float, width: float, height: float, fill: str, **style: Attribute) -> None:
        self._add(f"<rect{_attributes(x=x, y=y, width=width, height=height, fill=fill, **style)}/>")

    def circle(self, x: float, y: float, radius: float, fill: str, **style: Attribute) -> None:
        self._add(f"<circle{_attributes(cx=x, cy=y, r=radius, fill=fill, **style)}/>")

    def path(self, *steps: str | float, stroke: str | None = None, fill: str = "none", **style: Attribute) -> None:
        """A path from SVG's commands and numbers: `path("M", 0, 0, "H", 10, stroke=INK)`."""
        self._add(f"<path{_attributes(d=' '.join(map(_spelled, steps)), stroke=stroke, fill=fill, **style)}/>")

    def line(self, x1: float, y1: float, x2: float, y2: float, stroke: str = RULE, **style: Attribute) -> None:
        self._add(f"<line{_attributes(x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **style)}/>")

    def arrowhead(self, x: float, y: float, fill: str) -> None:
        """A tip that points down at the place."""
        self.path("M", x, y, "l-3.5 -7h7z", fill=fill)

    @contextmanager
    def group(self, tip: str = "", link: str | None = None, **style: Attribute) -> Iterator[None]:
        """What is drawn in the block shows `tip` under the pointer and, in the explorer, leads to `link`."""
        title, attributes = f"<title>{escaped(tip)}</title>" if tip else "", _attributes(**style)
        opening = f"<a{_attributes(href=link)}{attributes}>" if link else f"<g{attributes}>"
        self._parts.append((f"<g{attributes}>{title}", opening + title))
        yield
        self._parts.append(("</g>", "</a>" if link else "</g>"))

    def figure(self, title: str, width: float, height: float, settings: str = "") -> Figure:
        """The finished picture, over a caption with its title and the `settings` that it was drawn under."""
        width = max(width, _NARROWEST)
        with self.group(fill=MUTED, data_caption=""):
            for line in wrapped(". ".join(filter(None, [title, settings])), 0.9 * width, 12):
                self.text(2, height + 10, line, font_size=12)
                height += 18
        body, linked_body = ("".join(part[version] for part in self._parts) for version in (0, 1))
        return Figure(title, width, height, body, linked_body)

    def _add(self, shape: str) -> None:
        self._parts.append((shape, shape))


def escaped(text: str) -> str:
    """Any text as XML and HTML show it literally."""
    return html.escape(text if text.isprintable() else markup.terminal(text).translate(_NO_XML))


def blended(colour: str, strength: float) -> str:
    """The colour thinned with white; `strength` runs from 0 to 1."""
    return "#" + bytes(round(255 - strength * (255 - channel)) for channel in bytes.fromhex(colour[1:])).hex()


def _attributes(**values: Attribute) -> str:
    return "".join(
        f' {name.replace("_", "-")}="{_spelled(value)}"' for name, value in values.items() if value is not None
    )


def _spelled(value: str | float) -> str:
    return escaped(value) if isinstance(value, str) else f"{value:.1f}".removesuffix(".0")
