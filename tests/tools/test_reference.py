import sys

import pytest

from components.scene.kind import declared
from tools import reference


def test_every_setting_and_state_of_every_component_has_a_row():
    sections = {part.partition("\n")[0]: part for part in reference.reference().split("\n### ")}
    for key, variants in declared().items():
        for variant in variants:
            names = [field.alias or name for name, field in variant.model_fields.items() if name != "type"]
            assert all(f"| `{name}` |" in sections[key] for name in [*names, *dict(variant.states())])
    assert "| `radius` | `0.5` | *per entity*, from 0.001 to 1,000,000 | Metres. |" in sections["size"]


def test_the_check_fails_on_a_stale_page_and_passes_on_a_fresh_one(tmp_path, monkeypatch):
    monkeypatch.setattr(reference, "PAGE", tmp_path / "reference.md")
    reference.PAGE.write_text("old")
    monkeypatch.setattr(sys, "argv", ["reference", "--check"])
    with pytest.raises(SystemExit, match="out of date"):
        reference.main()
    reference.PAGE.write_text(reference.reference(), "utf-8")
    reference.main()
