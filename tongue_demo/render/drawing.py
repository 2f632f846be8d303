"""One result's layers as SVG. They hold no words, so both languages share them."""

from collections.abc import Iterable, Mapping

import numpy as np
from markupsafe import Markup

from tongue_demo.features import FEATURES
from tongue_demo.photo.geometry import apply, corners, scale
from tongue_demo.pipeline.result import Analysis
from tongue_demo.render.layers import BOX_COLOUR, HEAT_FILL, MARK_COLOURS, Outlines, heat_bands, mask_outlines, svg_path
from tongue_demo.render.pictures import frames

GRID = 1400  # steps along a picture's longer side


class Drawing:
    def __init__(self, result: Analysis) -> None:
        self.result, self.frames = result, frames(result)
        self._to_grid = {
            name: scale(GRID / max(frame.size)) @ np.linalg.inv(frame.matrix) for name, frame in self.frames.items()
        }

    def layers(self) -> dict[str, Markup]:
        """By the slot of the markup that each one fills."""
        rim = mask_outlines(self.result, self.result.mask)
        around = apply(self.frames["crop"].matrix, corners(*self.frames["crop"].size) * 1.2 - 9)
        marks = [
            self._path(
                mask_outlines(self.result, mark.mask), f'class="mark" data-mark="{name}" stroke="{MARK_COLOURS[name]}"'
            )
            for name, mark in self.result.marks.items()
            if mark.count
        ]
        return {
            "marks": self._svg("crop", marks),
            "heat": self.heat(FEATURES, "gradcam"),
            "outside": self._svg("crop", [self._path([around, *rim], 'fill="#000" shape-rendering="crispEdges"')]),
            "mask": self._svg(
                "crop",
                [self._path([around], 'fill="#000"'), self._path(rim, 'fill="#fff" shape-rendering="crispEdges"')],
            ),
            "box": self._svg("photo", self._box_and_landmarks()),
        }

    def heat(self, classes: Mapping[str, Iterable[str]], method: str) -> Markup:
        return self._svg(
            "crop",
            (
                f'<g class="heat" data-heat="{method} {feature} {label}" fill="{HEAT_FILL}">'
                + "".join(self._path(band, f'stroke="{colour}"') for colour, band in bands.items())
                + "</g>"
                for feature, labels in classes.items()
                for label in labels
                if (bands := heat_bands(self.result, feature, label, method))
            ),
        )

    def _box_and_landmarks(self) -> list[str]:
        left, top, right, bottom = self.result.box
        box = self._path(
            [corners(right - left, bottom - top) + (left, top)],
            f'fill="none" stroke="{BOX_COLOUR}" stroke-width="6"',
            "photo",
        )
        points = () if self.result.landmarks is None else apply(self._to_grid["photo"], self.result.landmarks)
        return [box, *(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="5" fill="{BOX_COLOUR}"/>' for x, y in points)]

    def _path(self, outlines: Outlines, attributes: str, frame: str = "crop") -> str:
        return f'<path {attributes} d="{svg_path(outlines, self._to_grid[frame])}"/>'

    def _svg(self, frame: str, shapes: Iterable[str]) -> Markup:
        width, height = np.multiply(self.frames[frame].size, GRID / max(self.frames[frame].size))
        return Markup(
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.1f} {height:.1f}" aria-hidden="true"'
            f' fill-rule="evenodd" stroke-linejoin="round">'
            f'<svg width="{width:.1f}" height="{height:.1f}">{"".join(shapes)}</svg></svg>'
        )
