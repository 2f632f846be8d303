from dataclasses import replace

import numpy as np
import pytest
from photos import face, flower, gap, picture, selfie
from PIL import Image, ImageDraw, ImageOps

from tongue_demo import Analyzer, NoTongueFound
from tongue_demo.photo.geometry import Window
from tongue_demo.photo.reading import read_photo
from tongue_demo.pipeline.faces import Face, landmark_file
from tongue_demo.pipeline.search import find_tongues


def centre(result):
    return np.reshape(result.box, (2, 2)).mean(0)


def disc():
    image = Image.new("RGB", (500, 500), "white")
    ImageDraw.Draw(image).ellipse((110, 90, 390, 420), (225, 125, 140))
    return image


NO_TONGUE = {
    "flower": flower,
    "pink flower": lambda: Image.fromarray(np.asarray(flower())[..., [0, 2, 1]]),
    "face": face,
    "face on its side": lambda: face().rotate(90, expand=True),
    "pink disc": disc,
    "pink": lambda: Image.new("RGB", (400, 300), (220, 130, 140)),
    "black": lambda: Image.new("RGB", (400, 300)),
    "noise": lambda: np.random.default_rng(0).integers(256, size=(300, 300, 3), dtype=np.uint8),
    "strip": lambda: flower().resize((6000, 32)),
}


@pytest.mark.parametrize("name", NO_TONGUE)
def test_other_things_are_refused(analyzer, name):
    with pytest.raises(NoTongueFound, match="retake"):
        analyzer.analyze(NO_TONGUE[name]())


@pytest.mark.parametrize("degrees", [30, 90, 180, 270])
def test_a_turned_tongue_is_read_upright(analyzer, clean, degrees):
    result = analyzer.analyze(picture().rotate(degrees, Image.Resampling.BICUBIC, expand=True))
    assert abs((result.angle - clean.angle - degrees + 180) % 360 - 180) < 8
    assert gap(result, clean) < 0.05


def test_a_selfie_is_found_alike_with_and_without_landmarks(analyzer):
    result = analyzer.analyze(selfie())
    assert np.abs(centre(result) - (265, 290)).max() < 8
    assert gap(result, Analyzer(landmarks="none").analyze(selfie())) < 0.01


@pytest.mark.parametrize("landmarks", [None, landmark_file()])
def test_dlib_leads_to_a_tongue_that_the_whole_frame_misses(analyzer, landmarks):
    class BlindFromAfar:
        size = analyzer.networks.segmenter.size

        def outlines(self, photo, window, size, **how):
            return (
                []
                if window.side >= max(photo.size)
                else analyzer.networks.segmenter.outlines(photo, window, size, **how)
            )

    (sighting,) = find_tongues(read_photo(selfie().rotate(180)), BlindFromAfar(), landmarks)
    assert sighting.route == ("landmarks" if landmarks else "face_box")
    assert np.abs(sighting.outline.points.mean(0) - (512 - 265, 600 - 290)).max() < 8


def test_a_mirrored_look_gives_the_same_outline(analyzer):
    photo = read_photo(picture().rotate(25))
    plain, mirrored = (
        analyzer.networks.segmenter.outlines(photo, Window(300, 340, 640), 256, mirrored=choice)[0]
        for choice in (False, True)
    )
    assert np.abs(plain.points.mean(0) - mirrored.points.mean(0)).max() < 8
    assert [plain.angle, mirrored.angle] == pytest.approx([np.radians(25)] * 2, abs=0.3)


def test_a_doubtful_outline_must_hold_in_the_mirror(analyzer):
    class Doubtful:
        size, in_mirror = analyzer.networks.segmenter.size, 0.9

        def outlines(self, photo, window, size, faint=False, mirrored=False):
            seen = analyzer.networks.segmenter.outlines(photo, window, size, faint, mirrored)
            return [replace(each, confidence=self.in_mirror if mirrored else 0.9) for each in seen]

    assert find_tongues(read_photo(picture()), Doubtful(), None)
    Doubtful.in_mirror = 0.6
    assert not find_tongues(read_photo(picture()), Doubtful(), None)


@pytest.mark.skipif(not landmark_file(), reason="needs dlib's 68-point file")
def test_the_papers_route_needs_a_face(analyzer):
    result = analyzer.analyze(selfie(), route="landmarks")
    assert (result.route, result.landmarks.shape) == ("landmarks", (68, 2))
    assert np.abs(centre(result) - (265, 290)).max() < 8
    with pytest.raises(NoTongueFound, match="No face"):
        analyzer.analyze(picture(), route="landmarks")


def test_the_papers_formula():
    assert Face(np.array([[100, 200], [160, 210], [131, 280]]), None).paper_box() == (70, 190, 190, 295)


def test_of_several_tongues_the_largest_is_read(analyzer):
    pair = ImageOps.pad(picture("red").resize((420, 420)), (1100, 640), centering=(0, 0.5))
    pair.paste(picture(), (460, 0))
    result = analyzer.analyze(pair)
    assert result.warning_codes == ["several_tongues"]
    assert centre(result)[0] > 700
    assert result.readings["fissures"].label == "present"


def test_a_tongue_that_overflows_the_frame_is_found(analyzer):
    assert analyzer.analyze(picture().crop((115, 160, 525, 535))).mask.mean() > 0.8
