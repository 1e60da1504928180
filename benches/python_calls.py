"""Time the Python package, alone and beside NetworkX, igraph and CP-SAT.

It needs the package installed from a wheel, and SciPy, xarray, networkx, igraph and ortools.
"""

import argparse
import multiprocessing
import resource
import signal
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse
import stroop
from harness import print_table

Row = list[object]


def seconds(
    call: Callable[[], object], clock: Callable[[], float], runs: int = 5
) -> float:
    """The shortest of several runs."""

    def once() -> float:
        start = clock()
        result = call()
        elapsed = clock() - start
        del result
        return elapsed

    return min(once() for _ in range(runs))


def overhead() -> Iterator[Row]:
    """Microseconds that a call on a 10 × 10 array takes beyond its solve."""
    networks = [
        np.asarray(stroop.generate("regular", 10, 3, 0, at)) for at in range(2000)
    ]
    calls: dict[str, Callable[[Any], object]] = {
        "`solve(a)`": stroop.solve,
        "`solve(a, budget=1e6, threads=1)`": partial(
            stroop.solve, budget=1e6, threads=1
        ),
        "`solve(a).tasks`": lambda network: stroop.solve(network).tasks,
    }
    solves = [[stroop.solve(network).seconds for network in networks] for _ in range(5)]
    solve = 1e6 * float(np.min(solves, axis=0).mean())
    for name, call in calls.items():
        total = seconds(lambda c=call: list(map(c, networks)), time.process_time)  # type: ignore[misc]
        each = 1e6 * total / len(networks)
        yield [name, each, solve, each - solve]


def many(count: int) -> Iterator[Row]:
    """`solve_many` beside a sweep of the same networks, which also draws them."""
    for n, p in [(10, 3), (20, 4)]:
        stack = np.empty((count, n, n), bool)
        for sample in range(count):
            stack[sample] = stroop.generate("regular", n, p, 0, sample)
        sweep = partial(stroop.sweep, n=n, p=p, samples=count, threads=1)
        solve = partial(stroop.solve_many, stack)
        assert np.isclose(
            np.mean([s.lower for s in solve()]), sweep().capacity_mean.item()
        )
        theirs = seconds(sweep, time.process_time, 3)
        ours = seconds(partial(solve, threads=1), time.process_time, 3)
        one, two = (
            seconds(partial(solve, threads=t), time.perf_counter, 3) for t in (1, 2)
        )
        yield [
            f"{n}, {p}",
            1e6 * ours / count,
            1e6 * theirs / count,
            ours / theirs,
            one / two,
        ]


def sparse() -> Iterator[Row]:
    """A sparse matrix that would take eight terabytes if it were made dense."""
    size = 10**6
    edges = stroop.generate("regular", size, 3, format="edges")
    matrix = scipy.sparse.csr_array((np.ones(len(edges)), edges.T), (size, size))
    start = time.process_time()
    found = stroop.solve(matrix, effort=10, budget=0)
    elapsed = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    yield [size, len(edges), f"{found.lower} to {found.upper}", elapsed, peak]


def compatible(network: Any) -> Any:
    """Which pairs of tasks can run together."""
    inputs, outputs = np.nonzero(network)
    links = np.asarray(network)[np.ix_(inputs, outputs)]
    return (links + links.T) == 0


def by_networkx(network: Any) -> int:
    import networkx

    graph = networkx.from_numpy_array(compatible(network))
    return int(networkx.max_weight_clique(graph, None)[1])


def by_igraph(network: Any) -> int:
    import igraph

    graph = igraph.Graph.Adjacency(compatible(network).tolist(), mode="undirected")
    return int(graph.clique_number())


def by_cp_sat(network: Any) -> int:
    """At most one of the tasks at either end of each edge is chosen."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    inputs, outputs = np.nonzero(network)
    chosen = [model.new_bool_var("") for _ in inputs]
    for a, b in zip(inputs, outputs):
        touching = np.flatnonzero((inputs == a) | (outputs == b))
        model.add_at_most_one(chosen[task] for task in touching)
    model.maximize(sum(chosen))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    assert solver.solve(model) == cp_model.OPTIMAL
    return round(float(solver.objective_value))


def by_stroop(network: Any) -> int:
    found = stroop.solve(network, threads=1)
    assert found.exact
    return int(found.lower)


def timed(solver: Callable[[Any], int], network: Any, limit: int, pipe: Any) -> None:
    """In a child: load the solver, then solve within `limit` processor seconds."""
    solver(np.eye(2))
    signal.setitimer(signal.ITIMER_PROF, limit)
    start = time.process_time()
    answer = solver(network)
    elapsed = time.process_time() - start
    if elapsed < 0.05:
        # With the timer set, processor time advances only in ticks of milliseconds.
        elapsed = seconds(partial(solver, network), time.perf_counter)
    pipe.send((answer, elapsed))


def peers(limit: int) -> Iterator[Row]:
    """Milliseconds from the array to the proved capacity, on one thread."""
    context = multiprocessing.get_context("fork")
    for n, p in [(10, 3), (20, 4), (30, 5), (40, 6)]:
        network = stroop.generate("regular", n, p)
        row: Row = [f"{n}, {p}", capacity := by_stroop(network)]
        for solver in [by_stroop, by_networkx, by_igraph, by_cp_sat]:
            ours, theirs = context.Pipe()
            child = context.Process(target=timed, args=(solver, network, limit, theirs))
            child.start()
            child.join()
            if child.exitcode == -signal.SIGPROF:
                row.append(f"> {1000 * limit}")
                continue
            theirs.close()
            answer, elapsed = ours.recv()
            assert answer == capacity
            row.append(1000 * elapsed)
        yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "tables", nargs="*", help="overhead, many, sparse, peers (default: all)"
    )
    parser.add_argument("--networks", type=int, default=100_000, help="for `many`")
    parser.add_argument(
        "--limit", type=int, default=3, help="seconds for each peer's solve"
    )
    options = parser.parse_args()
    tables = {
        "overhead": ("call|µs|of which the solve|overhead", overhead()),
        "many": (
            "N, P|`solve_many`, µs each|sweep, µs each|ratio|speed-up on two threads",
            many(options.networks),
        ),
        "peers": ("N, P|capacity|stroop|NetworkX|igraph|CP-SAT", peers(options.limit)),
        "sparse": ("rows|tasks|capacity|seconds|peak MB of the process", sparse()),
    }
    for name in options.tables or tables:
        header, rows = tables[name]
        print_table(header.split("|"), rows)
        print()


if __name__ == "__main__":
    main()
