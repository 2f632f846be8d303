import re

import pytest
from photos import ROOT

ORDER = ["photo", "networks", "weights", "pipeline", "render", "data", "ui", "evaluation", "training", "cli"]


@pytest.mark.parametrize("folder", ORDER)
def test_a_folder_imports_only_from_those_before_it(folder):
    code = "".join(path.read_text("utf-8") for path in (ROOT / "tongue_demo" / folder).rglob("*.py"))
    assert not set(re.findall(r"from tongue_demo\.(\w+)", code)) & set(ORDER[ORDER.index(folder) + 1 :])
