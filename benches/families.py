"""Networks like those that users bring, random ones, and some kinds of graph, from a seed."""

import itertools
import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Pairs = set[tuple[int, int]]
Family = Callable[..., Iterable[tuple[int, int]]]


def web(rng: random.Random, inputs: int, outputs: int, skew: float) -> Pairs:
    """Like plants and their visitors: both sides have log-normal degrees."""
    weights = [rng.lognormvariate(0, skew) for _ in range(inputs)]
    tasks = set()
    for output in range(outputs):
        degree = min(max(round(rng.lognormvariate(1, 0.9)), 1), inputs // 2)
        feeding: set[int] = set()
        while len(feeding) < degree:
            feeding.update(rng.choices(range(inputs), weights))
        tasks |= {(each, output) for each in feeding}
    return tasks


def power_law(rng: random.Random, n: int, degree: float) -> Pairs:
    """Each end of a task is drawn with a weight that falls as a power of its rank."""
    weights = [(rank + 1) ** -0.6 for rank in range(n)]
    ends = [rng.choices(range(n), weights, k=round(n * degree)) for _ in range(2)]
    return set(zip(*ends, strict=True))


def sparse(rng: random.Random, n: int, degree: float) -> Pairs:
    """Tasks placed uniformly at random."""
    return {(rng.randrange(n), rng.randrange(n)) for _ in range(round(n * degree))}


def modules(
    rng: random.Random, count: int, size: int, density: float, links: int
) -> Pairs:
    """Dense blocks, joined by a few tasks placed at random."""
    places = itertools.product(range(0, count * size, size), range(size), range(size))
    inner = {(at + i, at + j) for at, i, j in places if rng.random() < density}
    return inner | sparse(rng, count * size, links / (count * size))


def intervals(rng: random.Random, n: int, longest: int) -> Pairs:
    """Each input feeds a run of neighbouring outputs."""
    runs = [(rng.randrange(n), rng.randrange(1, longest)) for _ in range(n)]
    return {
        (i, (start + step) % n)
        for i, (start, length) in enumerate(runs)
        for step in range(length)
    }


def geometric(rng: random.Random, n: int, degree: float, dimensions: int) -> Pairs:
    """Components lie on a line or in a square, and the closest pairs are tasks."""
    inputs, outputs = (
        [complex(rng.random(), rng.random() * (dimensions - 1)) for _ in range(n)]
        for _ in range(2)
    )
    pairs = itertools.product(range(n), range(n))
    closest = sorted(pairs, key=lambda pair: abs(inputs[pair[0]] - outputs[pair[1]]))
    return set(closest[: round(n * degree)])


def edited_ring(rng: random.Random, n: int, p: int, removed: int, added: int) -> Pairs:
    """The paper's ring, with a few tasks taken out and a few put in."""
    ring = [(i, (i + step) % n) for i in range(n) for step in range(p)]
    return set(rng.sample(ring, len(ring) - removed)) | sparse(rng, n, added / n)


def nested(rng: random.Random, n: int, noise: float) -> Pairs:
    """A triangular matrix, in which each entry is flipped with probability `noise`."""
    places = itertools.product(range(n), repeat=2)
    return {(i, j) for i, j in places if (j <= i) != (rng.random() < noise)}


def regular(rng: random.Random, n: int, p: int) -> Pairs:
    """Every component has `p` tasks: a ring, after many random exchanges of ends."""
    tasks = [(i, (i + step) % n) for i in range(n) for step in range(p)]
    present = set(tasks)
    for _ in range(10 * len(tasks)):
        first, second = rng.randrange(len(tasks)), rng.randrange(len(tasks))
        (a, b), (c, d) = tasks[first], tasks[second]
        if (a, d) not in present and (c, b) not in present:
            present ^= {(a, b), (c, d), (a, d), (c, b)}
            tasks[first], tasks[second] = (a, d), (c, b)
    return present


def bernoulli(rng: random.Random, inputs: int, outputs: int, density: float) -> Pairs:
    """Each input feeds each output with probability `density`."""
    places = itertools.product(range(inputs), range(outputs))
    return {place for place in places if rng.random() < density}


def noisy_blocks(rng: random.Random, count: int, size: int, noise: float) -> Pairs:
    """A random network with a block for each task, less a share `noise` of each block."""
    blocks = bernoulli(rng, count, count, 0.28)
    places = itertools.product(range(count * size), repeat=2)
    return {
        (i, j)
        for i, j in places
        if (i // size, j // size) in blocks and rng.random() >= noise
    }


def band(rng: random.Random, n: int, before: int, after: int) -> Pairs:
    """Input i feeds the outputs from i - `before` to i + `after`, where there are such."""
    ends = ((i, max(i - before, 0), min(i + after + 1, n)) for i in range(n))
    return {(i, j) for i, start, end in ends for j in range(start, end)}


def dense_graph(rng: random.Random, vertices: int, density: float) -> Pairs:
    """Each pair is joined with probability `density`."""
    pairs = itertools.combinations(range(vertices), 2)
    return {pair for pair in pairs if rng.random() < density}


def linked_blocks(rng: random.Random, count: int, size: int, links: int) -> Pairs:
    """Blocks in which no three vertices are independent, joined by random edges."""
    names = rng.sample(range(count * size), count * size)
    edges = sparse_graph(rng, count * size, links)
    for at in range(0, count * size, size):
        apart: dict[int, set[int]] = {name: set() for name in names[at : at + size]}
        pairs = list(itertools.combinations(sorted(apart), 2))
        for a, b in rng.sample(pairs, len(pairs)):
            if apart[a] & apart[b]:
                edges.add((a, b))
            else:
                apart[a].add(b)
                apart[b].add(a)
    return edges


def sparse_graph(rng: random.Random, vertices: int, edges: int) -> Pairs:
    """Edges placed uniformly at random."""
    pairs = sparse(rng, vertices, edges / vertices)
    return {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}


def line_graph(rng: random.Random, points: int, degree: int) -> Pairs:
    """Joins the edges of a random graph that meet. Independent sets are matchings."""
    edges = sorted(sparse_graph(rng, points, points * degree // 2))
    pairs = itertools.combinations(range(len(edges)), 2)
    return {(a, b) for a, b in pairs if set(edges[a]) & set(edges[b])}


NETWORKS: dict[str, Family] = {
    "web": web,
    "power-law": power_law,
    "sparse": sparse,
    "modules": modules,
    "intervals": intervals,
    "geometric": geometric,
    "edited-ring": edited_ring,
    "nested": nested,
    "regular": regular,
    "bernoulli": bernoulli,
    "noisy-blocks": noisy_blocks,
    "band": band,
}
GRAPHS: dict[str, Family] = {
    "sparse-graph": sparse_graph,
    "line-graph": line_graph,
    "dense-graph": dense_graph,
    "linked-blocks": linked_blocks,
}


def draw(case: str, seed: int) -> list[tuple[int, int]]:
    """The tasks or edges of a case such as "web 100 400 1.0", under shuffled labels."""
    family, *words = case.split()
    rng = random.Random(f"{case} {seed}")
    numbers = [float(word) if "." in word else int(word) for word in words]
    pairs = sorted((NETWORKS | GRAPHS)[family](rng, *numbers))
    if family in GRAPHS:
        return pairs
    labels = []
    for side in zip(*pairs, strict=True):
        used = sorted(set(side))
        labels.append(dict(zip(rng.sample(used, len(used)), itertools.count())))
    return sorted((labels[0][i], labels[1][j]) for i, j in pairs)


def write(case: str, pairs: Sequence[tuple[int, int]], path: Path) -> str:
    """Save a case's `pairs` for `stroop solve`, and return the flag that it needs."""
    if case.split()[0] in GRAPHS:
        lines = [f"p edge {1 + max(map(max, pairs))} {len(pairs)}"]
        lines += [f"e {a + 1} {b + 1}" for a, b in pairs]
    else:
        lines = ["input,output", *(f"i{a},o{b}" for a, b in pairs)]
    path.write_text("\n".join(lines) + "\n")
    return "--graph" * (case.split()[0] in GRAPHS)
