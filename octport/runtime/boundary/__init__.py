"""Calls to a port from Python code: 1-D arrays and pandas objects in, 1-D vectors out.

| Module            | Job                                                          |
|-------------------|--------------------------------------------------------------|
| `python_calls`    | Converts the arguments and results of one call               |
| `callbacks`       | Wraps the Python functions among the arguments               |
| `origins`         | Tells Python callers from ports                              |
| `conversion`      | pandas objects and NumPy dtypes to Octave's classes          |
| `orientation`     | Chooses row or column for each 1-D argument                  |
| `shape_inference` | Abstract interpretation of a port's source, over `shapes`    |
| `shape_rules`     | The result shapes of runtime and NumPy functions             |
| `shapes`          | The abstract domain, and its operators                       |

`standalone_calls` and `standalone_values` serve the ports within a migrated project.
"""
