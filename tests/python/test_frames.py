"""A table gives the same result as text, as a sheet and as a frame."""

from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import stroop

INPUTS, OUTPUTS = ["hue", "hue", "word", "tone"], ["say", "key", "key", "look"]
TASKS = sorted(zip(INPUTS, OUTPUTS))
LIST = pd.DataFrame({"input": INPUTS, "output": OUTPUTS})
CROSSTAB = pd.crosstab(LIST.input, LIST.output)
WIRES = LIST.set_axis(["pre", "post"], axis=1).assign(type="chemical", synapses=3)
NUMBERED = pd.DataFrame({"weight": 1, "source": [10, 10, 12], "target": [20, 21, 21]})
NUMBERED_TASKS = [(10, 20), (10, 21), (12, 21)]
LOG = pd.DataFrame({"tx": [0, 0, 2], "rx": [5, 6, 6], "channel": 11, "rssi": -55})

# Each frame, whether its index is saved, the keywords, and its tasks or words of its refusal.
CASES: list[tuple[pd.DataFrame, bool, dict[str, Any], Any]] = [
    (LIST, False, {}, TASKS),
    (LIST, True, {}, TASKS),
    (LIST[["output", "input"]].assign(rt=0.5), False, {"format": "edges"}, TASKS),
    (LIST.set_index("input"), True, {}, TASKS),
    (LIST.assign(used=[True, True, True, False]), False, {}, "`used` may say"),
    (
        LIST.assign(used=["yes", "yes", "no", "yes"]),
        False,
        {"columns": ["input", "output", "used"]},
        TASKS[:3],
    ),
    (LIST.assign(hidden="h1"), False, {}, "deep network"),
    (CROSSTAB, True, {}, TASKS),
    (CROSSTAB.reset_index(), False, {}, TASKS),
    (CROSSTAB.where(CROSSTAB > 0), True, {}, TASKS),
    (CROSSTAB.stack().rename("count").to_frame(), True, {}, TASKS),
    (WIRES, False, {}, 'columns="pre,post"'),
    (WIRES, False, {"columns": ["pre", "post", "synapses"]}, TASKS),
    (WIRES, False, {"columns": "1,2"}, TASKS),
    (NUMBERED, False, {}, NUMBERED_TASKS),
    (NUMBERED, False, {"format": "edges"}, NUMBERED_TASKS),
    (LOG, False, {}, 'columns="tx,rx"'),
    (LOG, False, {"threshold": 0}, 'columns="tx,rx"'),
    (LIST.input.value_counts().rename("n").reset_index(), False, {}, "tally"),
]


@pytest.mark.parametrize(("frame", "index", "keywords", "expected"), CASES)
def test_text_sheets_and_frames_agree(
    tmp_path: Path, frame: Any, index: bool, keywords: Any, expected: Any
) -> None:
    frame.to_csv(tmp_path / "a.csv", index=index)
    frame.to_excel(tmp_path / "a.xlsx", index=index)
    for form in [frame, *tmp_path.iterdir(), pd.read_csv(tmp_path / "a.csv")]:
        if isinstance(expected, str):
            with pytest.raises(ValueError, match=expected):
                stroop.interference_graph(form, **keywords)
        else:
            assert sorted(stroop.interference_graph(form, **keywords).tasks) == expected


def test_several_columns_of_labels_come_back_as_tuples() -> None:
    rows = [
        ("seen", "hue", 1, 0, 0),
        ("seen", "word", 0, 1, 0),
        ("heard", "word", 0, 0, 1),
    ]
    frame = pd.DataFrame(rows, columns=["sense", "cue", "say", "key", "look"])
    tasks = [(row[:2], output) for row, output in zip(rows, frame.columns[2:])]
    assert stroop.solve(frame, row_labels=2).tasks == tasks
    assert stroop.solve(frame.set_index(["sense", "cue"])).tasks == tasks
    turned = stroop.solve(frame.set_index(["sense", "cue"]).T)
    assert turned.tasks == [task[::-1] for task in tasks]


def test_each_column_keeps_its_own_type() -> None:
    ends = [2**60 + 1, 2**60 + 2]
    frame = pd.DataFrame(
        {"input": ends, "output": [1.0, 2.0], "weight": np.float32(0.3)}
    )
    for form in [frame, frame.astype({"weight": "Float32"})]:
        found = stroop.solve(form, threshold=[0.29, 0.3])
        assert [each.tasks for each in found] == [list(zip(ends, [1.0, 2.0])), []]


def test_an_array_takes_the_keywords_of_a_table() -> None:
    log = np.tile(LOG.to_numpy(), (2, 1)) + np.arange(6)[:, None] // 3 * 10
    with pytest.raises(ValueError, match='columns="1,2"'):
        stroop.solve(log, threshold=0)
    assert stroop.solve(log, columns=[1, 2]).lower == 2
    assert stroop.solve([[7, 1, 0], [9, 0, 1]], row_labels=1).tasks == [(7, 0), (9, 1)]


def test_sides_are_not_guessed_where_they_change_the_answer() -> None:
    graph = nx.Graph([("hue", "say", {"weight": 2}), ("word", "say", {"weight": 1})])
    assert stroop.solve(graph, values=True).lower == 2
    with pytest.raises(ValueError, match="which side"):
        stroop.solve(graph, tolerance=0.5)
    nx.set_node_attributes(graph, {"hue": 0, "word": 0, "say": 1}, "bipartite")
    assert stroop.solve(graph, tolerance=0.5).lower == 1
