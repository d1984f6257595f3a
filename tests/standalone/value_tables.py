"""Tables of small scripts, whose final variables must be equal in Octave and in migrated code."""

import json
import re
from types import SimpleNamespace

import numpy as np

from octport.backends.numpy.representation import Kind, Shape
from tests import oracle

OCTAVE_DRIVER = """
warning('off', 'all');
function text = describe(x)
  join = @(items) strjoin(cellfun(@describe, items(:)', 'UniformOutput', false), ',');
  if isa(x, 'containers.Map')
    data = join([keys(x); values(x)]);
  elseif iscell(x)
    data = join(x);
  elseif isstruct(x)
    names = fieldnames(x);
    data = join([repmat(names, 1, numel(x))(:)'; struct2cell(x)(:)']);
  elseif isnumeric(x) || islogical(x) || ischar(x)
    x = full(x);
    data = sprintf('"%.17g",', [real(double(x(:))), imag(double(x(:)))]')(1:end - 1);
    data = merge(isempty(x), '', data);
  else
    data = '';
  end
  text = sprintf('["%s",[%s],[%s]]', class(x), sprintf('%d,', size(x))(1:end - 1), data);
end
function run_case(path__)
  try
    evalc('source(path__)');
    state__ = struct();
    for name__ = setdiff(who(), {'path__', 'state__'})'
      state__.(name__{1}) = eval(name__{1});
    end
    disp(describe(state__));
  catch
    disp(['"', strrep(strtok(lasterr(), "\\n"), '"', ''), '"']);
  end
end
for index = 1:COUNT
  run_case(sprintf('case%d.m', index));
end
"""
DTYPE_KINDS = {"bool": "b", "int": "i", "float": "if", "complex": "ifc"}
NDIMS = {Shape.EMPTY: 1, Shape.SCALAR: 0, Shape.ROW: 1, Shape.COLUMN: 1, Shape.MATRIX: 2}


def read_cases(path):
    """A case is a line, with the indented lines that follow it."""
    return re.split(r"\n(?! )", path.read_text("utf-8").strip())


def evaluate_in_octave(directory, cases):
    """For each case: its variables as [class, size, data] by name, or an error message."""
    for index, case in enumerate(cases, 1):
        (directory / f"case{index}.m").write_text(f"{case}\n", "utf-8")
    (script := directory / "run_cases.m").write_text(
        OCTAVE_DRIVER.replace("COUNT", str(len(cases)))
    )
    process = oracle.in_octave(script)
    assert process.returncode == 0, process.stderr
    states = map(json.loads, process.stdout.splitlines())
    return [state if isinstance(state, str) else _pair_fields(state[2]) for state in states]


def _to_numbers(data):
    return np.array(["nan" if item == "NA" else item for item in data], dtype=float).view(complex)


def _to_text(data):
    return _to_numbers(data).real.astype(np.uint8).tobytes().decode()


def _pair_fields(data):
    return {_to_text(name[2]): value for name, value in zip(data[::2], data[1::2], strict=True)}


def _flatten_list(actual, size):
    """The items of a list, or of a list of rows, in Octave's order."""
    assert isinstance(actual, list | tuple), actual
    if min(size) > 1:
        assert [len(actual), len(actual[0])] == size
        return [item for column in zip(*actual, strict=True) for item in column]
    return actual


def assert_same_value(actual, expected, tolerance):
    class_name, size, data = expected
    if class_name in ("function_handle", "inline"):
        assert callable(actual)
    elif class_name == "containers.Map":
        _assert_same_items(sum(map(list, sorted(actual.items())), []), data, tolerance)
    elif class_name == "cell":
        _assert_same_items(_flatten_list(actual, size), data, tolerance)
    elif class_name == "struct":
        records = [actual] if isinstance(actual, SimpleNamespace) else _flatten_list(actual, size)
        assert len(records) == np.prod(size)
        step = len(data) // max(len(records), 1)
        for index, record in enumerate(records):
            fields = _pair_fields(data[index * step : (index + 1) * step])
            assert vars(record).keys() <= fields.keys()
            values = [getattr(record, name, None) for name in fields]
            _assert_same_items(values, fields.values(), tolerance)
    elif class_name == "char":
        text = (
            actual if isinstance(actual, str) else "".join(map("".join, zip(*actual, strict=True)))
        )
        assert text == _to_text(data)
    elif not data:
        assert actual is None or np.size(actual) == 0
    else:
        assert np.ndim(actual) < 2 or list(np.atleast_3d(actual).shape) == [*size, 1][:3]
        assert np.ndim(actual) >= 2 or (len(size) == 2 and 1 in size), size
        values = np.ravel(actual, order="F")
        np.testing.assert_allclose(values, _to_numbers(data), tolerance, tolerance, strict=False)
        assert len(values) == np.prod(size)


def _assert_same_items(actual, expected, tolerance):
    for item, expected_item in zip(actual, expected, strict=True):
        assert_same_value(item, expected_item, tolerance)


def assert_same_variables(program, expected, tolerance=1e-10):
    """Each variable also has the representation that the back end states for it."""
    module, (_, namespace) = program.modules["main"], program.run()
    names = module.variables.keys() & expected.keys()
    assert names, "no variable to compare"
    for name in names:
        actual, representation = namespace[module.python_names[name]], module.variables[name]
        if representation.kind is Kind.OPAQUE or name == "options":
            continue
        try:
            actual = actual + 1 if name in module.zero_based else actual
            assert_same_value(actual, expected[name], tolerance)
            if actual is not None:
                _assert_representation(actual, representation, *expected[name][:2])
        except AssertionError as error:
            raise AssertionError(f"{name} = {actual!r} as {representation}: {error}") from None


def _assert_representation(actual, representation, class_name, size):
    if representation.is_vector and np.prod(size) > 1:
        assert size[representation.shape is Shape.COLUMN] == 1, size
    if representation.kind is Kind.NUMERIC and np.size(actual):
        assert np.ndim(actual) == NDIMS.get(representation.shape, 3)
        dtype = np.asarray(actual).dtype
        assert (
            dtype.kind in DTYPE_KINDS.get(representation.dtype, "") or dtype == representation.dtype
        )
        assert class_name == "logical" or representation.dtype != "bool"
