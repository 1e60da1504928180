"""The results file, as xarray and h5py see it."""

import os
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray as xr

ENGINES = ["h5netcdf", "netcdf4"]
JOB = """
ensemble = ["regular", "ring"]
n = "2:12:5,50"
p = [1, 3, 6]
density = 0.5
samples = 4
budget = 2000
effort = 2
seed = 7
measure = ["capacity", "effective"]
"""


def sweep(folder: Path, *flags: str) -> None:
    (folder / "job.toml").write_text(JOB)
    command = [os.path.abspath(os.environ["STROOP"]), "sweep", "job.toml", *flags]
    subprocess.run(command, cwd=folder, check=True)


@pytest.fixture(scope="module")
def path(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("results")
    sweep(folder)
    return folder / "job.h5"


@pytest.mark.parametrize("engine", ENGINES)
def test_cells_are_selected_by_their_coordinates(path: Path, engine: str) -> None:
    with xr.open_dataset(path, engine=engine) as grid:
        assert grid.capacity_mean.dims == ("ensemble", "n", "p")
        ring = grid.sel(ensemble="ring", n=12)
        assert list(ring.capacity_mean.sel(p=[1, 3, 6])) == [12, 6, 3]
        assert ring.capacity_std.sel(p=3) == 0
        assert ring.predicted.isnull().all()
        assert grid.predicted.sel(ensemble="regular", n=50, p=1) == 50
        assert ring.ensemble_upper.isnull().all()
        assert 25 < grid.ensemble_upper.sel(ensemble="regular", n=50, p=3) <= 30
        beyond = grid.sel(n=2, p=3)
        assert beyond.lower_mean.isnull().all()
        assert (beyond.sample_count == 0).all()
        assert (grid.seed, grid.format_version, grid.jobs) == (7, 2, JOB)


@pytest.mark.parametrize("engine", ENGINES)
def test_statistics_follow_from_the_samples(path: Path, engine: str) -> None:
    grid = xr.load_dataset(path, engine=engine)
    rows = xr.load_dataset(path, engine=engine, group="samples").to_dataframe()
    keys = ["ensemble", "n", "p"]
    assert rows.set_index([*keys, "sample"]).index.is_monotonic_increasing
    exact_cells = []
    for (ensemble, n, p), samples in rows.groupby(keys):
        cell = grid.isel(ensemble=ensemble).sel(n=n, p=p)
        lower, exact = samples.lower, samples.lower == samples.upper
        assert (cell.sample_count, cell.exact_count) == (len(samples), exact.sum())
        assert cell.lower_mean == lower.mean()
        assert cell.upper_mean == samples.upper.mean()
        if cell.ensemble == "regular":
            for name in ["mean", "std", "sem", "min", "max"]:
                expected = lower.agg(name) if exact.all() else np.nan
                np.testing.assert_allclose(cell[f"capacity_{name}"], expected)
            exact_cells.append(exact.all())
    assert any(exact_cells) and not all(exact_cells)


@pytest.mark.parametrize("engine", ENGINES)
def test_effective_statistics_and_upper_methods(path: Path, engine: str) -> None:
    grid = xr.load_dataset(path, engine=engine).sel(ensemble="regular")
    rows = xr.load_dataset(path, engine=engine, group="effective").to_dataframe()
    for (n, p), samples in rows[rows.ensemble == 0].groupby(["n", "p"]):
        cell = grid.sel(n=n, p=p)
        assert cell.effective_count == len(samples) == 4
        assert cell.effective_size_mean == samples["size"].mean()
        for name in ["mean", "std", "sem", "min", "max"]:
            expected = samples.value.agg(name)
            np.testing.assert_allclose(cell[f"effective_{name}"], expected, atol=1e-12)
    codes = xr.load_dataset(path, engine=engine, group="samples").upper_method
    methods = set(np.array(codes.flag_meanings.split())[codes])
    assert "reduction" in methods and "unknown" not in methods


@pytest.mark.parametrize("engine", ENGINES)
def test_the_grid_is_kept_as_it_was_asked_for(path: Path, engine: str) -> None:
    cells = xr.load_dataset(path, engine=engine, group="cells").to_dataframe()
    by_density = cells[cells.density == 0.5]
    assert list(by_density.p) == [1, 4, 6, 25] * 2
    assert list(by_density.requested) == [4] * 4 + [1] * 4


@pytest.mark.parametrize("engine", ENGINES)
def test_a_shard_without_samples_opens(tmp_path: Path, engine: str) -> None:
    sweep(tmp_path, "--shard", "999/1000")
    shard = tmp_path / "job.shard-999-of-1000.h5"
    assert xr.load_dataset(shard, engine=engine).capacity_mean.isnull().all()
    assert xr.load_dataset(shard, engine=engine, group="samples").lower.size == 0


def test_a_sweep_extends_a_file_that_h5py_holds_open(tmp_path: Path) -> None:
    sweep(tmp_path)
    with h5py.File(tmp_path / "job.h5") as old:
        sweep(tmp_path, "--samples", "6")
        assert old["samples/sample"][:].max() == 3
    with h5py.File(tmp_path / "job.h5") as new:
        assert new["samples/sample"][:].max() == 5
        assert list(new["ensemble"].asstr()) == ["regular", "ring"]
