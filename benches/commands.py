"""Time and peak memory of every command, on one thread: commands.py [SEED].

Each command gets a tiny input, a usual one and one about ten times larger. Then
`sweep` gets the awkward shapes, and `solve` very rectangular networks.
"""

import json
import random
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from families import draw, write
from harness import STROOP, Run, print_table, run

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 2027
ONE_THREAD = {"RAYON_NUM_THREADS": "1"}
SOLVER = "--threads 1"


def measure(arguments: str, folder: Path) -> Run:
    """Run stroop in `folder`, under GNU time: a direct child inherits Python's peak."""
    peak = folder / "peak"
    command = ["time", "-f", "%M", "-o", peak, STROOP, *shlex.split(arguments)]
    done = run(command, folder, ONE_THREAD)
    return replace(done, peak_megabytes=int(peak.read_text()) / 1024)


def cell(arguments: str, folder: Path) -> str:
    """Milliseconds and megabytes of one command."""
    done = measure(arguments, folder)
    return f"{done.wall_seconds * 1e3:,.0f} ms, {done.peak_megabytes:.0f} MB"


def write_activity(path: Path, groups: Sequence[int], dice: random.Random) -> None:
    """A noisy pattern of 200 units for each task, shared within its group."""
    patterns = {group: [dice.random() for _ in range(200)] for group in set(groups)}
    rows = ([unit + dice.gauss(0, 0.02) for unit in patterns[g]] for g in groups)
    path.write_text("".join(",".join(f"{x:.4f}" for x in row) + "\n" for row in rows))


def write_model(path: Path, inputs: int, dice: random.Random) -> None:
    """A cost model with a target for every fourth input."""
    outputs = range(max(1, inputs // 4))
    weights = [[round(dice.gauss(0, 1), 3) for _ in outputs] for _ in range(inputs)]
    mean = [round(dice.gauss(0, 1), 3) for _ in range(inputs)]
    covariance = [[0.1 + (i == j) for i in range(inputs)] for j in range(inputs)]
    target = "[[target]]\noutput = {}\nat_least = 0.7\nprobability = 0.9\n"
    text = f"weights = {weights}\nmean = {mean}\ncovariance = {covariance}\n"
    path.write_text(text + "".join(map(target.format, outputs)))


def structures(
    folder: Path, row: Callable[[str, Sequence[int], str], Sequence[object]]
) -> Iterator[Sequence[object]]:
    """Rows for deep networks, rounds, some of the tasks, and a graph with odd cycles."""
    for n, p in ((6, 2), (24, 4), (1000, 10)):
        cell = f"--ensemble deep:5 --n {n} --p {p} --seed {SEED} --format edges"
        for layer in range(1, 6):
            text = measure(f"generate {cell} --layer {layer}", folder).stdout
            lines = [line for line in text.splitlines() if line[0].isdigit()]
            (folder / f"{n}-{layer}.csv").write_text(
                "\n".join(["input,output", *lines])
            )
    layers = " ".join(f"{{}}-{layer}.csv" for layer in range(1, 6))
    yield row(f"solve --layers {layers} {SOLVER}", (6, 24, 1000), "inputs, five layers")
    for size in (10, 100, 1000):
        tasks = draw(f"web {size // 2} {size} 1.0", SEED)
        links = draw(f"sparse-graph {size} {size + size // 5}", SEED)
        for name, pairs in (("web", tasks), ("half", tasks[::2])):
            write("web", pairs, folder / f"{size}-{name}.csv")
        (folder / f"{size}-links.csv").write_text(
            "".join(f"n{a} n{b}\n" for a, b in links)
        )
    sizes = (10, 100, 1000)
    yield row(f"solve --among {{}}-half.csv {{}}-web.csv {SOLVER}", sizes, "outputs")
    yield row(f"solve --format undirected {{}}-links.csv {SOLVER}", sizes, "nodes")
    yield row(f"profile --format undirected {{}}-links.csv {SOLVER}", sizes, "nodes")
    yield row(f"rounds {{}}-web.csv {SOLVER}", sizes, "outputs")


def commands(folder: Path) -> Iterator[Sequence[object]]:
    """A row for each command, with `{}` standing for each of three sizes."""

    def row(template: str, sizes: Sequence[int], unit: str) -> Sequence[object]:
        cells = [cell(template.replace("{}", str(size)), folder) for size in sizes]
        shown = " / ".join(f"{size:,}" for size in sizes)
        name = template.split(" {}")[0] if " {}-" in template else template.split()[0]
        return [f"`{name}`", f"{shown} {unit}", *cells]

    dice, grids = random.Random(SEED), (3, 30, 95)
    for n in grids:
        job = f'n = "1:{n}"\np = "1:95"\nsamples = 3\nseed = {SEED}\n'
        cheap = "budget = 0\neffort = 1\n" if n > 30 else ""
        (folder / f"{n}.toml").write_text(job + cheap + "[slurm]\narray = 4\n")
    unit = "as the largest N"
    yield row(f"plan {{}}.toml {SOLVER}", grids, unit)
    yield row("submit {}.toml --dry-run", grids, unit)
    yield row(f"sweep {{}}.toml {SOLVER}", grids, unit)
    yield row("status {}.toml", grids, unit)
    yield row("merge {}.h5 -o merged{}.h5", grids, unit)
    yield row("report {}.h5", grids, unit)
    yield row("plot {}.h5 -o {}.png", grids, unit)
    yield row("generate --n {} --p 3 --format edges", (5, 1000, 10000), "inputs")

    for n, p in ((5, 2), (20, 5), (50, 7), (500, 7)):
        network = measure(f"generate --n {n} --p {p} --seed {SEED}", folder).stdout
        (folder / f"{n}.csv").write_text(network)
    (folder / "200.csv").write_text(
        measure("generate --ensemble ring --n 200 --p 3", folder).stdout
    )
    yield row(f"solve {{}}.csv {SOLVER}", (5, 50, 500), "inputs")
    yield row("profile {}.csv --json", (5, 20, 200), "inputs")
    yield from structures(folder, row)

    for tasks in (6, 60, 600):
        inputs = [task // 2 for task in range(tasks)]
        write_activity(folder / f"hidden{tasks}.csv", inputs, dice)
        write_activity(folder / f"output{tasks}.csv", inputs[1:] + inputs[:1], dice)
    yield row(f"extract hidden{{}}.csv output{{}}.csv {SOLVER}", (6, 60, 600), "tasks")
    yield row(
        f"simulate --networks {{}} -o trained.h5 --force {SOLVER}",
        (2, 10, 100),
        "networks",
    )

    for size in (2, 60, 600):
        write_model(folder / f"model{size}.toml", size, dice)
    yield row("cost model{}.toml --json", (2, 60, 600), "inputs")
    for trivial in ("init quick", "completions bash", "--help"):
        yield [f"`{trivial}`", "", cell(trivial, folder), "", ""]


def shapes(folder: Path) -> Iterator[Sequence[object]]:
    """A row for each awkward cell: one sample at each N, with the default budget."""
    cells = [("regular", p) for p in ("1", "2", "N−1", "N")]
    cells += [(ensemble, p) for ensemble in ("ring", "hub") for p in ("3", "20")]
    for ensemble, p in [*cells, ("bernoulli", "1"), ("bernoulli", "2")]:
        times = []
        for n in (64, 200, 1000):
            overlap = {"N−1": n - 1, "N": n}.get(p, p)
            flags = f"--ensemble {ensemble} --n {n} --p {overlap} --seed {SEED}"
            (folder / "shape.h5").unlink(missing_ok=True)
            times.append(
                cell(f"sweep {flags} --samples 1 {SOLVER} -o shape.h5", folder)
            )
        yield [ensemble, p, *times]


def rectangles(folder: Path) -> Iterator[Sequence[object]]:
    """A row for each very rectangular random network."""
    dice = random.Random(SEED)
    for inputs, outputs, density in (
        (3, 100000, 0.5),
        (20, 20000, 0.3),
        (2000, 40, 0.1),
    ):
        columns = range(outputs)
        rows = (
            ",".join("01"[dice.random() < density] for _ in columns)
            for _ in range(inputs)
        )
        (folder / "wide.csv").write_text("\n".join(rows) + "\n")
        done = measure(f"solve wide.csv --json {SOLVER}", folder)
        bounds = json.loads(done.stdout)
        found = [bounds["lower"], bounds["upper"]]
        yield [inputs, outputs, density, *found, done.wall_seconds, done.peak_megabytes]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sizes = ["tiny", "usual", "large"]
        print_table(["command", "inputs", *sizes], commands(Path(name)))
        print()
        header = ["ensemble", "P", "N = 64", "N = 200", "N = 1,000"]
        print_table(header, shapes(Path(name)))
        print()
        header = ["inputs", "outputs", "density", "lower", "upper", "seconds", "MB"]
        print_table(header, rectangles(Path(name)))
