"""Deep networks, rounds, some of the tasks and any graph, from Python's own objects."""

import itertools
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import stroop

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
FRAME = pd.read_csv(EXAMPLES / "stroop.csv", index_col=0)


def test_layers_may_be_a_stack_a_list_or_files(tmp_path: Path) -> None:
    stack = stroop.generate("deep:3", 12, 3, seed=2)
    assert np.array_equal(stack[1], stroop.generate("deep:3", 12, 3, seed=2, layer=2))
    assert np.array_equal(stack[0], stroop.generate("regular", 12, 3, seed=2))
    found = stroop.solve(layers=stack)
    for place, layer in enumerate(stack):
        rows, columns = (
            [path[at] for path in found.tasks] for at in (place, place + 1)
        )
        assert np.array_equal(layer[np.ix_(rows, columns)], np.eye(int(found.lower)))
    np.save(tmp_path / "stack.npy", stack)
    assert found == stroop.solve(list(stack), layers=True)
    assert found == stroop.solve(layers=tmp_path / "stack.npy")
    assert [found] * 2 == stroop.solve_many([stack, stack], layers=True)
    grid = stroop.sweep(ensemble="deep:3", n=12, p=3, seed=2, samples=1)
    assert found.exact and grid.capacity_mean.item() == found.lower
    assert stroop.profile(layers=stack, no_pairs=True).capacity == found.lower


def test_paths_keep_the_users_own_labels() -> None:
    first = pd.DataFrame([[1, 0], [0, 1]], [("a", 1), ("b", 2)], [0.5, 1.5])
    second = nx.DiGraph([(1.5, "y"), (0.5, "x")])
    paths = [(("a", 1), 0.5, "x"), (("b", 2), 1.5, "y")]
    assert stroop.solve(layers=[first, second]).tasks == paths
    assert stroop.rounds(layers=[first, second]).rounds == [paths]
    assert stroop.solve(layers=[first, second], among=paths[1:]).tasks == paths[1:]
    assert stroop.profile(layers=[first, second], check=paths).independent
    table = pd.DataFrame(
        [[7, "h", "x"], [8, "k", "y"]], columns=["input", "hidden", "output"]
    )
    assert stroop.solve(table).tasks == [(7, "h", "x"), (8, "k", "y")]


def test_layers_that_do_not_fit_are_named() -> None:
    with pytest.raises(
        ValueError, match=r"layers\[0\] has 4 outputs.*layers\[1\] has 5"
    ):
        stroop.solve(layers=[np.eye(4), np.eye(5)])
    with pytest.raises(TypeError, match=r"layers\[1\]"):
        stroop.solve(layers=[np.eye(4), None])
    with pytest.raises(TypeError, match="either"):
        stroop.solve(np.eye(4), layers=[np.eye(4)])
    with pytest.raises(TypeError, match="either"):
        stroop.rounds()


def test_rounds_colour_the_interference_graph() -> None:
    network = stroop.generate("regular", 12, 3)
    graph, found = stroop.interference_graph(network), stroop.rounds(network)
    assert sorted(itertools.chain(*found.rounds)) == graph.tasks
    assert not any(graph.to_networkx().subgraph(each).edges for each in found.rounds)
    assert found.exact and stroop.rounds(graph, graph=True).upper == found.upper
    assert stroop.rounds(nx.mycielski_graph(5), graph=True).lower == 5
    assert stroop.profile(graph, graph=True, check=found.rounds[0]).independent


def test_tasks_to_choose_among_come_in_any_form() -> None:
    wanted = pd.read_csv(EXAMPLES / "wanted.csv")
    rewards = {(row.input, row.output): row.reward for row in wanted.itertuples()}
    for among in (wanted, rewards, EXAMPLES / "wanted.csv"):
        assert stroop.solve(FRAME, among=among, values=True).lower == 7
    two = [("color", "keypress"), ("word", "speech")]
    for among in (two, set(two), list(map(list, two)), nx.DiGraph(two)):
        assert stroop.solve(FRAME, among=among).upper == 1
    assert stroop.solve(FRAME, among=[]).upper == 0
    ring = stroop.generate("ring", 6, 2)
    assert stroop.solve(ring, among=np.eye(6)).lower == 3
    assert [each.lower for each in stroop.solve_many([ring] * 2, among=[(0, 0)])] == [
        1,
        1,
    ]
    with pytest.raises(ValueError, match="among: .*no task word -> gaze"):
        stroop.solve(FRAME, among=[("word", "gaze")])


@pytest.mark.parametrize("seed", range(5))
def test_an_induced_matching_is_the_one_that_networkx_finds(seed: int) -> None:
    graph = nx.gnp_random_graph(16, 0.25, seed)
    apart = nx.complement(nx.power(nx.line_graph(graph), 2))
    found = stroop.solve(graph, format="undirected")
    assert found.lower == found.upper == max(map(len, nx.find_cliques(apart)))
    ends = set(itertools.chain(*found.tasks))
    assert graph.subgraph(ends).number_of_edges() == found.lower == len(ends) / 2
    with pytest.raises(ValueError, match='format="undirected"'):
        stroop.solve(graph)
