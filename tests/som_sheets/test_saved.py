import numpy as np
import pytest
from pydantic import BaseModel

from sheets_adapter import NewTab, publish
from som_sheets import saved
from som_sheets.drawing.state import draw_state, read_state
from som_sheets.errors import RefusalError


class Model(BaseModel):
    name: str
    weights: saved.Array


@pytest.fixture
def stored(spreadsheet):
    model = Model(name="=顧客", weights=np.random.default_rng(0).normal(size=(5000, 3)))
    tabs = publish(spreadsheet, "Saved", [NewTab("test", draw_state(model))])
    return model, spreadsheet.read_entries(*tabs)[0]


def test_a_model_longer_than_a_cell_comes_back_bit_for_bit(stored):
    model, entries = stored
    assert sum(len(str(entry.value)) for entry in entries.values()) > 100_000
    loaded = read_state(Model, entries, "")
    assert loaded.name == model.name
    assert loaded.weights.tobytes() == model.weights.tobytes()


def test_one_changed_character_is_noticed(stored):
    _, entries = stored
    text = entries[4, 0].value
    edited = text[:100] + ("A" if text[100] != "A" else "B") + text[101:]
    entries[4, 0] = entries[4, 0]._replace(value=edited)
    with pytest.raises(RefusalError, match=r"edited or damaged\. Start again\."):
        read_state(Model, entries, "Start again.")
