"""A change in one place leaves the ports of other functions as they were."""

import numpy as np
from scipy.io import savemat

from octport.backends.python.modules import create_port_policy, emit_module

COST = """function [J, grad] = cost(parameters, X, y)
m = length(y);
theta = reshape(parameters(1:6), 3, 2);
errors = X * theta * parameters(7:8) - y;
J = errors' * errors / (2 * m);
grad = X' * errors / m;
"""
DRIVER = """{loading}
first = ones(3, 2); second = ones(2, 1);
parameters = {stacking};
J = cost(parameters, X, y)
"""
TABLE = "data = load('data.txt'); X = data(:, 1:3); y = data(:, 4);"


def port_cost(directory, loading, stacking="[first(:); second(:)]"):
    (directory / "cost.m").write_text(COST)
    (directory / "driver.m").write_text(DRIVER.format(loading=loading, stacking=stacking))
    return emit_module(create_port_policy(directory), "cost").text


def test_vertcat_gives_the_same_port_as_brackets(tmp_path):
    np.savetxt(tmp_path / "data.txt", np.ones((5, 4)))
    expected = port_cost(tmp_path, TABLE)
    assert "oc.mtimes" not in expected
    assert port_cost(tmp_path, TABLE, "vertcat(first(:), second(:))") == expected


def test_an_absent_table_gives_the_same_port(tmp_path):
    actual = port_cost(tmp_path, TABLE)
    np.savetxt(tmp_path / "data.txt", np.ones((5, 4)))
    assert actual == port_cost(tmp_path, TABLE)


def test_an_absent_mat_file_gives_the_same_port(tmp_path):
    actual = port_cost(tmp_path, "load('data.mat');")
    savemat(tmp_path / "data.mat", {"X": np.ones((5, 3)), "y": np.ones((5, 1))})
    assert actual == port_cost(tmp_path, "load('data.mat');")
