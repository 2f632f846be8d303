"""One result as a panel for a paper: 18 cm wide, at 300 dpi."""

import io
import logging
import textwrap
import threading
from functools import cache

import numpy as np
from matplotlib import font_manager, patheffects
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from tongue_demo.photo.geometry import apply
from tongue_demo.photo.reading import Photo
from tongue_demo.pipeline.result import Analysis
from tongue_demo.render import layers, words
from tongue_demo.render.pictures import frames
from tongue_demo.texts import text

log = logging.getLogger(__name__)
INCHES, DPI = (7.1, 4.0), 300
CHINESE_FONTS = (
    "Microsoft YaHei",
    "PingFang SC",
    "Heiti TC",
    "SimHei",
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
)
_drawing = threading.Lock()  # matplotlib's fonts are shared between threads


def print_figure(result: Analysis, photo: Photo, language: str) -> bytes:
    """The crop, its outline, its marks and one heatmap, above the readings."""
    font = _chinese_font() if language == "zh" else "DejaVu Sans"
    language, style = language if font else "en", {"family": font or "DejaVu Sans", "size": 6.5}
    frame = frames(result, 600)["crop"]
    feature = layers.feature_to_show(result)
    label = layers.class_to_show(result, feature)
    marks = {name: mark for name, mark in result.marks.items() if mark.count}
    panels = {
        text(language, "result.crop"): {},
        text(language, "result.outlined"): {layers.BOX_COLOUR: layers.mask_outlines(result, result.mask)},
        text(language, "result.marks"): {
            layers.MARK_COLOURS[n]: layers.mask_outlines(result, m.mask) for n, m in marks.items()
        },
        "Grad-CAM · " + words.heat_caption(language, result, feature, label): layers.heat_bands(result, feature, label),
    }
    picture, png = photo.cut(frame.matrix, frame.size), io.BytesIO()
    with _drawing:
        figure = Figure(INCHES)
        for column, (caption, drawn) in enumerate(panels.items()):
            axes = figure.add_axes((0.01 + 0.247 * column, 0.53, 0.24, 0.45), anchor="S")
            axes.imshow(picture, extent=(0, frame.size[0], frame.size[1], 0))
            axes.set_axis_off()
            for colour, outlines in drawn.items():
                _outline(axes, [apply(np.linalg.inv(frame.matrix), each) for each in outlines], colour)
            figure.text(
                0.01 + 0.247 * column, 0.52, _wrapped(f"({'abcd'[column]}) {caption}", language, 34), style, va="top"
            )
        for row, (name, reading) in enumerate(result.readings.items()):
            cells = {
                0: text(language, f"features.{name}.name"),
                0.125: words.verdict(language, result, name),
                0.33: words.confidence(reading),
            }
            for x, cell in cells.items():
                figure.text(0.01 + x, 0.4 - 0.037 * row, cell, style)
        for row, name in enumerate(marks):
            figure.text(
                0.504,
                0.4 - 0.037 * row,
                "■",
                {"size": 6.5},
                color=layers.MARK_COLOURS[name],
                path_effects=[patheffects.withStroke(linewidth=0.7, foreground="black")],
            )
            figure.text(
                0.522,
                0.4 - 0.037 * row,
                f"{text(language, f'marks.names.{name}')}: {words.mark_amount(language, result, name)}",
                style,
            )
        notes = [result.summary(language), *(text(language, f"warnings.{code}") for code in result.warning_codes[:1])]
        notes += words.closing_notes(language, result)
        figure.text(
            0.504,
            0.4 - 0.037 * len(marks) + 0.01,
            _wrapped(" ".join(notes), language, 86),
            style | {"size": 5.5, "linespacing": 1.5},
            va="top",
        )
        figure.savefig(png, dpi=DPI, format="png", pil_kwargs={"compress_level": 2})
    return png.getvalue()


def _outline(axes: Axes, outlines: layers.Outlines, colour: str) -> None:
    axes.add_collection(PolyCollection(outlines, facecolors="none", edgecolors=colour, linewidths=0.6), autolim=False)


def _wrapped(passage: str, language: str, width: int) -> str:
    return textwrap.fill(passage, width // 2 if language == "zh" else width)


@cache
def _chinese_font() -> str | None:
    font = next((name for name in CHINESE_FONTS if name in font_manager.get_font_names()), None)
    if not font:
        log.warning("No Chinese font is installed, so the figures are in English. Noto Sans CJK would do.")
    return font
