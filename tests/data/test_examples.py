import shutil

import pytest
from photos import example, picture

from tongue_demo import UnreadablePhoto
from tongue_demo.data.examples import own_examples, synthetic_examples
from tongue_demo.features import FEATURES


def test_the_practice_set_lasts_a_lesson():
    practice = synthetic_examples("practice")
    assert len({each.id for each in practice}) >= 40
    assert sum(each.path.stat().st_size for each in practice) <= 3_000_000
    assert all(len({each.labels[feature] for each in practice}) > 1 for feature in practice[0].labels)


def test_each_class_has_a_picture_unlike_its_neighbours():
    pictures = {each.name: each.id for each in synthetic_examples("guide")}
    for feature, labels in FEATURES.items():
        assert len({pictures[f"{feature}-{label}"] for label in labels}) == len(labels)


def test_five_hundred_photos_come_in_order_and_bad_files_are_listed(tmp_path, caplog):
    small = picture().resize((40, 40))
    for number in range(1, 501):
        small.save(tmp_path / f"{number}.jpg", comment=str(number))
    (tmp_path / "bad.jpg").write_text("no photo")
    assert [each.name for each in own_examples(tmp_path)] == [str(number) for number in range(1, 501)]
    assert "bad.jpg" in caplog.text


def test_an_example_is_known_by_its_content(tmp_path):
    shutil.copy(example("red"), tmp_path / "b.jpg")
    (before,) = own_examples(tmp_path)
    (tmp_path / "b.jpg").rename(tmp_path / "c.jpg")
    shutil.copy(example("peeling"), tmp_path / "b.jpg")
    assert [each.id == before.id for each in own_examples(tmp_path)] == [False, True]
    with pytest.raises(UnreadablePhoto, match="has changed"):
        before.content()


def test_every_practice_picture_is_read(analyzer):
    assert all(analyzer.analyze(each.path).mask.any() for each in synthetic_examples("practice"))
