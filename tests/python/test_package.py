"""The Python package gives the command's results, from any form of a network."""

import doctest
import itertools
import json
import math
import os
import pickle
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import stroop
import xarray as xr

ROOT = Path(__file__).parents[2]
STROOP_CSV = ROOT / "docs" / "examples" / "stroop.csv"
FRAME = pd.read_csv(STROOP_CSV, index_col=0)
WEIGHTS = np.random.default_rng(1).lognormal(0, 1.5, (7, 8))


def command(*words: object) -> str:
    arguments = [os.environ["STROOP"], *map(str, words)]
    return subprocess.run(arguments, check=True, capture_output=True, text=True).stdout


def assert_as_command(results: Any, *words: object) -> None:
    def lasting(fields: dict[str, Any]) -> dict[str, Any]:
        return {k: v for k, v in fields.items() if k not in ("file", "seconds")}

    results = results if isinstance(results, list) else [results]
    ours = [lasting(json.loads(json.dumps(each.to_dict()))) for each in results]
    lines = command(*words, "--json").splitlines()
    assert ours == [lasting(json.loads(line)) for line in lines]
    assert pickle.loads(pickle.dumps(results)) == results
    assert repr(results[0]).startswith(type(results[0]).__name__ + "(")


def can_run(matrix: np.ndarray, tasks: Any) -> bool:
    inputs, outputs = ([task[side] for task in tasks] for side in (0, 1))
    return np.array_equal(matrix[np.ix_(inputs, outputs)] != 0, np.eye(len(tasks)))


def brute_force(matrix: np.ndarray) -> int:
    tasks = np.argwhere(matrix).tolist()
    sizes = range(min(matrix.shape) + 1)
    sets = (each for size in sizes for each in itertools.combinations(tasks, size))
    return max(len(each) for each in sets if can_run(matrix, each))


def bipartite(matrix: np.ndarray) -> nx.Graph:
    return nx.bipartite.from_biadjacency_matrix(scipy.sparse.csr_array(matrix))


def test_every_form_of_a_matrix_has_the_capacity_that_brute_force_finds() -> None:
    stack = np.random.default_rng(0).random((20, 4, 5)) < 0.4
    capacities = [brute_force(matrix) for matrix in stack]
    forms = [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda matrix: matrix.astype(">i2"),
        lambda matrix: -0.5 * matrix.astype(np.float32),
        lambda matrix: np.repeat(matrix, 2, axis=1)[:, ::2],
        scipy.sparse.csc_matrix,
        scipy.sparse.dok_array,
        pd.DataFrame,
        lambda matrix: pd.DataFrame(matrix).astype("Int64"),
        lambda matrix: pd.DataFrame(matrix).astype(pd.SparseDtype(int, 0)),
    ]
    for form in forms:
        found = [stroop.solve(form(matrix)) for matrix in stack]
        assert [(each.lower, each.upper) for each in found] == [
            (c, c) for c in capacities
        ]
        assert all(can_run(matrix, each.tasks) for matrix, each in zip(stack, found))
        assert stroop.solve_many(map(form, stack)) == found
    assert [each.lower for each in stroop.solve_many(stack)] == capacities
    assert [
        each.lower for each in stroop.solve_many(map(bipartite, stack))
    ] == capacities
    assert stroop.solve_many([]) == []


def test_labels_come_back_as_the_users_own_objects() -> None:
    inputs, outputs = (
        [("ink", 1), ("word", 2), ("place", 3), ("tone", 4)],
        [7.5, "8", 9],
    )
    frame = pd.DataFrame(FRAME.to_numpy(), pd.MultiIndex.from_tuples(inputs), outputs)
    tasks = [(inputs[a], outputs[b]) for a, b in np.argwhere(FRAME.to_numpy())]
    marked = nx.Graph([task[::-1] for task in tasks])
    nx.set_node_attributes(marked, {n: int(n in outputs) for n in marked}, "bipartite")
    for network in [frame, marked, nx.DiGraph(tasks), nx.Graph(tasks)]:
        found = pickle.loads(pickle.dumps(stroop.solve(network)))
        assert found.lower == 2 and set(found.tasks) <= set(tasks)
        profile = stroop.profile(network, what_if=True)
        assert (
            set(profile.tasks)
            == {each["task"] for each in profile.what_if}
            == set(tasks)
        )
        assert set(stroop.interference_graph(network).tasks) == set(tasks)
        assert stroop.profile(network, check=found.tasks).independent
    listed = stroop.solve(pd.DataFrame(tasks), format="edges")
    assert listed.lower == 2 and set(listed.tasks) <= set(tasks)


def test_a_sparse_matrix_with_a_million_rows_is_not_made_dense() -> None:
    # Made dense, it would need eight terabytes.
    matrix = scipy.sparse.coo_array(
        ([1, 1, 1], ([0, 5, 999_999], [3, 3, 7])), (10**6,) * 2
    )
    found = stroop.solve(matrix)
    assert found.upper == 2 and (999_999, 7) in found.tasks


def test_solve_equals_the_command(tmp_path: Path) -> None:
    assert_as_command(stroop.solve(FRAME), "solve", STROOP_CSV)
    assert_as_command(stroop.solve(STROOP_CSV), "solve", STROOP_CSV)
    np.save(path := tmp_path / "a.npy", hard := stroop.generate("regular", 60, 8))
    found = stroop.solve(hard, budget=1e3, effort=3, threads=2)
    assert not found.exact
    assert_as_command(found, "solve", path, "--budget=1000", "--effort=3")
    np.save(path, WEIGHTS)
    found = stroop.solve(
        WEIGHTS, threshold=[0, 1], tolerance=np.array([0.1, 1]), values=True
    )
    assert_as_command(
        found, "solve", path, "--threshold=0,1", "--tolerance=0.1,1", "--values"
    )
    np.save(path, stack := np.stack([WEIGHTS, WEIGHTS[::-1] / 2]))
    each = [stroop.solve(matrix, threshold=(1, 2)) for matrix in stack]
    assert stroop.solve_many(stack, threshold=(1, 2)) == each
    assert stroop.solve_many(path, threshold=(1, 2)) == each


def test_graphs_agree_with_networkx() -> None:
    for seed in range(5):
        graph = nx.gnp_random_graph(25, 0.3, seed)
        largest = nx.max_weight_clique(nx.complement(graph), None)[1]
        for form in [graph, nx.to_numpy_array(graph), nx.to_scipy_sparse_array(graph)]:
            found = stroop.solve_graph(form)
            assert found.exact and len(graph.subgraph(found.tasks)) == largest
            assert not graph.subgraph(found.tasks).edges
        clique = stroop.solve_graph(graph, clique=True)
        assert clique.lower == nx.max_weight_clique(graph, None)[1]
    assert len(stroop.solve_graph(nx.grid_2d_graph(3, 3)).tasks[0]) == 2
    assert stroop.solve_graph(nx.empty_graph(4)).lower == 4


def test_the_interference_graph_is_the_square_of_the_line_graph() -> None:
    network = stroop.generate("regular", 25, 3)
    ours = stroop.interference_graph(network)
    square = nx.power(nx.line_graph(bipartite(network)), 2)
    expected = nx.relabel_nodes(square, lambda ends: (min(ends), max(ends) - 25))
    assert set(ours.to_networkx()) == set(expected)
    assert nx.utils.edges_equal(ours.to_networkx().edges, expected.edges)
    found = stroop.solve_graph(pickle.loads(pickle.dumps(ours)))
    assert found.lower == stroop.solve(network).lower and can_run(network, found.tasks)


def test_profile_equals_the_command(tmp_path: Path) -> None:
    found = stroop.profile(FRAME, null=20, what_if=True, within=[2, 3], seed=4)
    flags = ["--null=20", "--what-if", "--within=2,3", "--seed=4"]
    assert_as_command(found, "profile", STROOP_CSV, *flags)
    tasks = ["color:keypress", "word:speech"]
    found = stroop.profile(FRAME, check=tasks, draw=tmp_path / "graphs.svg")
    assert_as_command(found, "profile", STROOP_CSV, "--check", *tasks)
    assert "<svg" in (tmp_path / "graphs.svg").read_text()
    graph = nx.complement(stroop.interference_graph(FRAME).to_networkx())
    maximal = stroop.profile(FRAME, maximal=True)
    assert set(map(frozenset, maximal)) == set(map(frozenset, nx.find_cliques(graph)))
    assert stroop.profile(np.eye(80), no_pairs=True).sets_by_size[40] == math.comb(
        80, 40
    )


@pytest.mark.parametrize("ensemble", ["regular", "bernoulli", "power-law:2.5"])
def test_generate_equals_the_command(ensemble: str) -> None:
    flags = ["--ensemble", ensemble, "--n=9", "--p=3", "--seed=5", "--sample=2"]
    matrix = np.loadtxt(command("generate", *flags).splitlines(), delimiter=",")
    assert np.array_equal(stroop.generate(ensemble, 9, 3, seed=5, sample=2), matrix)
    edges = stroop.generate(ensemble, 9, 3, 5, 2, format="edges")
    assert np.array_equal(edges, np.argwhere(matrix))


def test_a_generated_network_is_never_taken_for_a_graph() -> None:
    networks = [stroop.generate("regular", 2, 1, sample=at) for at in range(20)]
    swap = next(network for network in networks if not network[0, 0])
    assert stroop.solve(pickle.loads(pickle.dumps(swap))).lower == 2
    assert stroop.solve_many([swap, swap])[1].lower == 2
    assert stroop.solve_many([swap.tolist(), np.eye(3)])[0].lower == 2
    assert type(swap @ swap) is np.ndarray and type(swap.sum()) is np.int64
    with pytest.raises(ValueError, match="symmetric"):
        stroop.solve(swap.tolist())


def test_a_sweep_equals_the_commands_file_and_resumes(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    job = {"ensemble": ["regular", "power-law:2.5"], "p": "all", "samples": 3}
    job["measure"] = ["capacity", "effective"]
    grid = stroop.sweep(n=range(1, 9), **job)
    assert not os.listdir()
    flags = ["--ensemble=regular,power-law:2.5", "--samples=3", "--measure=effective"]
    command("sweep", "--n=1:8", *flags, "-o", "command.h5")
    xr.testing.assert_equal(grid, xr.load_dataset("command.h5", engine="h5netcdf"))
    stroop.sweep(n=np.arange(1, 5), output=tmp_path / "ours.h5", **job)
    xr.testing.assert_equal(grid, stroop.sweep(n="5:8", output="ours.h5", **job))
    bound = grid.ensemble_upper.sel(ensemble="regular", n=8, p=3)
    assert stroop.ensemble_upper("regular", 8, 3) == bound
    assert stroop.ensemble_upper("ring", 8, 3) is None


def test_extract_equals_the_command(tmp_path: Path) -> None:
    random, tasks = np.random.default_rng(2), np.argwhere(FRAME.to_numpy())
    paths = [tmp_path / "hidden.npy", tmp_path / "output.npy"]
    for side, path in enumerate(paths):
        patterns = random.normal(size=(4, 60))[tasks[:, side]]
        np.save(path, patterns + random.normal(0, 0.2, (3, *patterns.shape)))
    found = stroop.extract(*map(np.load, paths))
    assert np.array_equal(found.network, FRAME)
    assert_as_command(found, "extract", *paths)
    assert stroop.extract(*paths) == found
    hidden, output = (pd.DataFrame(np.load(path)[0], list("abcdef")) for path in paths)
    assert stroop.extract(hidden, output[::-1], threshold=0.8).tasks == found.tasks


def test_simulate_equals_the_command(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    found = stroop.simulate(networks=3, n=4, stop_mse=1e-3, untrained=True)
    assert not os.listdir()
    flags = [
        "--networks=3",
        "--n=4",
        "--stop-mse=1e-3",
        "--untrained",
        "--figures=none",
    ]
    assert_as_command(found, "simulate", *flags)
    stroop.simulate(networks=2, n=3, output="run.h5", figures="svg")
    assert {"run.h5", "run.figure7.svg"} <= set(os.listdir())


def test_cost_equals_the_command() -> None:
    path = ROOT / "jobs" / "stroop.toml"
    model = tomllib.loads(path.read_text())
    model["weights"] = np.array(model["weights"])
    for form in [path, model]:
        assert_as_command(
            stroop.cost(form, rest_gain=0.5), "cost", path, "--rest-gain=0.5"
        )
    found = stroop.cost(FRAME, tasks=[("color", "keypress"), "word:speech"], weight=2)
    tasks = ["--tasks", "color:keypress", "word:speech"]
    assert_as_command(found, "cost", STROOP_CSV, "--weight=2", *tasks)


EYE = np.eye(2)
REFUSED = [
    (ValueError, "row 1, column 2: `NaN`", lambda: stroop.solve([[1, np.nan], [0, 1]])),
    (ValueError, "NaN", lambda: stroop.solve(np.ma.masked_equal(EYE, 0))),
    (ValueError, "NaN", lambda: stroop.profile(scipy.sparse.csr_array(EYE * np.nan))),
    (ValueError, "NaN", lambda: stroop.solve(nx.Graph([(0, 1, {"weight": np.nan})]))),
    (
        ValueError,
        "NaN",
        lambda: stroop.solve(pd.DataFrame([[1, None], [0, 1]], dtype="Int64")),
    ),
    (
        ValueError,
        r"networks\[1\]: .*inf",
        lambda: stroop.solve_many([EYE, EYE + np.inf]),
    ),
    (ValueError, "NaN", lambda: stroop.solve(EYE, threshold=np.nan)),
    (ValueError, "no zero", lambda: stroop.solve(WEIGHTS)),
    (ValueError, "2 axes, not 1", lambda: stroop.solve([1, 0])),
    (ValueError, "solve_many", lambda: stroop.solve(np.ones((2, 2, 2)))),
    (ValueError, "3 axes, not 2", lambda: stroop.solve_many(EYE)),
    (ValueError, "inhomogeneous", lambda: stroop.solve([[1, 0], [1]])),
    (ValueError, "odd length", lambda: stroop.solve(nx.cycle_graph(3))),
    (ValueError, "both written `1`", lambda: stroop.solve(nx.Graph([(1, "1")]))),
    (ValueError, "its index", lambda: stroop.extract(*[FRAME.reset_index()] * 2)),
    (ValueError, "symmetric", lambda: stroop.solve_graph([[0, 1], [0, 0]])),
    (
        ValueError,
        "in both columns",
        lambda: stroop.solve(nx.to_pandas_edgelist(nx.path_graph(5))),
    ),
    (ValueError, "absent.csv", lambda: stroop.solve("absent.csv")),
    (ValueError, "not a whole number", lambda: stroop.solve(EYE, budget=-1)),
    (ValueError, "threads must be", lambda: stroop.solve(EYE, threads=0)),
    (ValueError, "unknown ensemble", lambda: stroop.generate("rng", 3, 2)),
    (ValueError, "P", lambda: stroop.ensemble_upper("regular", 3, 4)),
    (ValueError, "no sizes", lambda: stroop.sweep()),
    (ValueError, "hidden: ", lambda: stroop.extract(EYE * np.nan, EYE)),
    (ValueError, "`n` is 0", lambda: stroop.simulate(n=0)),
    (ValueError, "weights", lambda: stroop.cost({})),
    (TypeError, "did you mean 'budget'", lambda: stroop.solve(EYE, budgt=1)),
    (TypeError, "True or False", lambda: stroop.profile(EYE, what_if="often")),
    (TypeError, "complex", lambda: stroop.solve(EYE * 1j)),
    (TypeError, "NoneType", lambda: stroop.solve(None)),
    (TypeError, "solve_graph", lambda: stroop.solve(stroop.interference_graph(EYE))),
]


@pytest.mark.parametrize(("kind", "message", "call"), REFUSED)
def test_bad_input_is_refused(kind: type[Exception], message: str, call: Any) -> None:
    with pytest.raises(kind, match=message):
        call()


def test_warnings_point_at_the_callers_line() -> None:
    with pytest.warns(UserWarning, match="^repeated edges count once") as caught:
        stroop.solve(nx.MultiGraph([("a", "b")] * 2))
    assert caught[0].filename == __file__


def test_the_examples_in_the_docstrings_and_the_manual(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.chdir(ROOT)
    manual = re.sub("```.*", "", (ROOT / "docs" / "python.md").read_text())
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    runner.run(doctest.DocTestParser().get_doctest(manual, {}, "manual", None, 0))
    modules = [stroop, sys.modules[stroop.solve.__module__]]
    for outcome in [runner.summarize(), *map(doctest.testmod, modules)]:
        assert outcome.attempted and not outcome.failed


def test_the_stubs_match_the_module(tmp_path: Path) -> None:
    (tmp_path / "mypy.ini").write_text(
        # The libraries behind these two take longer to check than all the tests take to run.
        "[mypy]\nignore_missing_imports = True\n[mypy-xarray.*,networkx.*]\nfollow_imports = skip"
    )
    check = ["mypy.stubtest", "stroop._native", "--mypy-config-file", "mypy.ini"]
    subprocess.run([sys.executable, "-m", *check], cwd=tmp_path, check=True)
    profile = stroop.profile(FRAME, null=5, what_if=True, within=2)
    verdict = stroop.profile(FRAME, check=["tone:gaze"])
    for result in [profile, verdict, stroop.simulate(networks=1, n=2)]:
        assert set(result.to_dict()) == set(type(result).__annotations__)
