"""A result as HTML that needs no other file: the page's own markup, with its pictures and layers filled in."""

import numpy as np
from markupsafe import Markup

from tongue_demo.photo.reading import Photo
from tongue_demo.pipeline.result import Analysis
from tongue_demo.render.drawing import Drawing
from tongue_demo.render.html import render
from tongue_demo.render.layers import class_to_show, feature_to_show
from tongue_demo.render.pictures import cut_pictures, data_uri

REPORT_SIDE = 720


def report(result: Analysis, photo: Photo, language: str = "en", name: str = "") -> str:
    slots = Drawing(result).layers() | cut_pictures(result, photo, REPORT_SIDE)
    return render("report.page", language, Markup(render("result.view", language, result, slots, name)))


def notebook_view(result: Analysis) -> str:
    """Without script, which notebooks do not run. The result holds its crop, but not the photo."""
    drawing = Drawing(result)
    feature = feature_to_show(result)
    crop = data_uri(np.ascontiguousarray(np.rot90(result.crop, -round(result.angle / 90))))
    slots = drawing.layers() | {
        "crop": crop,
        "heat": drawing.heat({feature: [class_to_show(result, feature)]}, "gradcam"),
    }
    return render("report.notebook", "en", result, slots, feature)
