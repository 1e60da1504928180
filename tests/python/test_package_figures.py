"""`plot` and `report` give what the commands give, and keywords are spelt as keywords."""

import copy
import inspect
import itertools
import json
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
import stroop
import xarray as xr
from test_package import FRAME, command

GRID = {"ensemble": ["ring", "regular"], "n": [10, 20, 40], "p": [2, 3], "samples": 3}


@pytest.fixture
def file(tmp_path):
    stroop.sweep(**GRID, output=tmp_path / "grid.h5")
    return tmp_path / "grid.h5"


def test_every_form_of_results_gives_the_commands_figure_and_report(file, tmp_path):
    command("plot", file, "-o", tmp_path / "command.png", "--width=120mm")
    grid = stroop.sweep(**GRID)
    copies = [copy.deepcopy(grid), pickle.loads(pickle.dumps(grid))]
    with xr.open_dataset(file, engine="h5netcdf") as opened:
        for results in [file, str(file), grid, opened, *copies]:
            figure = stroop.plot(results, width="120mm")
            assert figure._repr_png_()[0] == (tmp_path / "command.png").read_bytes()
            report = stroop.report(results)
            assert report.to_dict() == json.loads(command("report", file, "--json"))
            assert str(pickle.loads(pickle.dumps(report))) == command("report", file)
    assert stroop.report(grid, csv=True) == command("report", file, "--csv")
    stroop.plot(grid, tmp_path / "ours.svg", kind="slices")
    command("plot", file, "-o", tmp_path / "command.svg", "--kind=slices")
    assert (tmp_path / "ours.svg").read_text() == (tmp_path / "command.svg").read_text()


def test_a_selection_from_a_dataset_is_kept(file):
    part = stroop.sweep(**GRID).sel(ensemble="ring", n=[10, 20])
    flags = ["--ensemble=ring", "--n=10,20", "--csv"]
    assert stroop.report(part, csv=True) == command("report", file, *flags)


def test_bad_results_are_refused(file):
    with pytest.raises(TypeError, match="results file"):
        stroop.plot(xr.Dataset())
    with pytest.raises(ValueError, match="absent.h5"):
        stroop.report("absent.h5")
    with pytest.raises(ValueError, match=".png, .svg"):
        stroop.plot(file, "figure.jpg")


@pytest.mark.parametrize(
    "name",
    [
        "solve",
        "profile",
        "rounds",
        "sweep",
        "plot",
        "report",
        "extract",
        "simulate",
        "cost",
    ],
)
def test_a_signature_has_every_flag_of_its_command(name):
    flags = re.findall(r"^ +(?:-\w, )?--([\w-]+)", command("help", name), re.MULTILINE)
    flags = {flag.replace("-", "_") for flag in flags}
    parameters = inspect.signature(getattr(stroop, name)).parameters.values()
    keywords = {each.name for each in parameters if each.default is None}
    assert keywords - {"job", "network"} == flags - {
        "help",
        "verbose",
        "quiet",
        "json",
        "pairs",
    }


@pytest.mark.parametrize(
    ("phrase", "call"),
    [
        ('format="matrix"', lambda: stroop.solve(1 - np.eye(4))),
        ("for 'budget'", lambda: stroop.solve(FRAME, budget=-1)),
        ("'what_if=True'", lambda: stroop.profile(FRAME, what_if=True, maximal=True)),
        ('n="1:30"', stroop.sweep),
    ],
)
def test_errors_name_keywords(phrase, call):
    with pytest.raises(ValueError, match=phrase) as caught:
        call()
    assert "--" not in str(caught.value)


def test_a_files_name_is_not_taken_for_a_flag():
    with pytest.raises(ValueError, match="my --budget.csv"):
        stroop.solve(Path("my --budget.csv"))


def test_each_edge_has_the_kind_that_profile_names():
    graph = stroop.interference_graph(FRAME).to_networkx()
    for pair in itertools.combinations(graph, 2):
        kinds = [each["kind"] for each in stroop.profile(FRAME, check=pair).conflicts]
        assert kinds == ([graph.edges[pair]["kind"]] if pair in graph.edges else [])
