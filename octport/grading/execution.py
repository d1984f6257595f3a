"""Calling submissions in a sandbox, in processes that may crash or hang."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from octport.bridge import Call, Octave, OctaveCrashed, OctaveTimeout, Outcome, find_octave
from octport.check.interface import as_numbers
from octport.grading.call_result import CallResult, Failure
from octport.grading.python_calls import CallTarget, call_in_worker
from octport.grading.submissions import Submission
from octport.runtime.values import Value
from octport.sandbox import Sandbox, Worker

# Students plot inside loops to watch their progress, which is slow and changes no result.
_COURSE_PLOT_FUNCTIONS = [
    *("plotData", "plotFit", "displayData", "visualizeBoundary", "visualizeBoundaryLinear")
]
_OCTAVE_PLOT_FUNCTIONS = [
    *("figure", "plot", "hold", "scatter", "contour", "surf"),
    *("title", "xlabel", "ylabel", "legend", "axis", "drawnow"),
]
_SEED_CALLS = [Call(name, ("state", 1), 0) for name in ("rand", "randn")]

type Inputs = Sequence[Sequence[Value]]


class SubmissionRunner:
    """Calls the functions of one directory. Without Octave, `.m` files are translated."""

    def __init__(self, sandbox: Sandbox, stack: ExitStack, timeout: float) -> None:
        self._sandbox, self._stack, self._timeout = sandbox, stack, timeout
        self._has_octave = find_octave() is not None

    def call_submission(self, submission: Submission, inputs: Inputs) -> list[CallResult]:
        """A result for each input, up to the first fatal one. The first call seeds the RNGs."""
        for name, text in submission.spec.fixtures.items():
            for file in {self._sandbox.working_directory / name, *self._sandbox.root.rglob(name)}:
                file.write_text(text, encoding="utf-8")
        if submission.is_octave and self._has_octave:
            results = self._call_in_octave(submission, inputs)
        else:
            results = self._call_in_python(submission, inputs)
        # An error may follow from a refused write, even if it is raised later.
        if violations := self._sandbox.pop_violations():
            for result in results:
                if result.failure is Failure.ERROR:
                    result.failure, result.message = Failure.UNSUPPORTED, str(violations[0])
        return results

    def _call_in_octave(self, submission: Submission, inputs: Inputs) -> list[CallResult]:
        nargout = len(submission.spec.output_names)
        calls = [Call(submission.function_name, args, nargout) for args in inputs]
        outcomes = self._octave.batch([*_SEED_CALLS, *calls], restart=False)
        if error := outcomes[0].error:
            raise error
        return list(map(_convert_outcome, outcomes[len(_SEED_CALLS) :]))

    def _call_in_python(self, submission: Submission, inputs: Inputs) -> list[CallResult]:
        directory, spec = self._sandbox.working_directory, submission.spec
        target = CallTarget(
            directory / submission.file.name,
            submission.function_name,
            len(spec.output_names),
            {name: directory / name for name in spec.fixtures},
        )
        results: list[CallResult] = []
        for args in inputs:
            is_first_call = not results
            reply = self._worker.run(
                call_in_worker, target, args, is_first_call, timeout=self._timeout
            )
            failure = Failure.TIMEOUT if reply.timed_out else Failure.CRASH
            results.append(reply.value or CallResult(failure=failure, message=reply.error))
            if results[-1].is_fatal:
                break
        return results

    @cached_property
    def _octave(self) -> Octave:
        octave = self._stack.enter_context(self._sandbox.open_octave(self._timeout))
        octave.override({name: _generate_stub(name) for name in _OCTAVE_PLOT_FUNCTIONS})
        return octave

    @cached_property
    def _worker(self) -> Worker:
        return self._stack.enter_context(self._sandbox.open_worker())


@contextmanager
def open_runner(source_directory: Path, timeout: float) -> Iterator[SubmissionRunner]:
    """`timeout` is in seconds, for each call."""
    with Sandbox(source_directory) as sandbox, ExitStack() as stack:
        for name in _COURSE_PLOT_FUNCTIONS:
            if (file := sandbox.working_directory / f"{name}.m").exists():
                file.write_text(_generate_stub(name), encoding="utf-8")
        yield SubmissionRunner(sandbox, stack, timeout)


def _generate_stub(name: str) -> str:
    return (
        f"function varargout = {name}(varargin)\n  varargout = num2cell(ones(1, nargout));\nend\n"
    )


def _convert_outcome(outcome: Outcome) -> CallResult:
    match outcome.error:
        case None:
            return CallResult(tuple(map(as_numbers, outcome.outputs)))
        case OctaveTimeout():
            failure = Failure.TIMEOUT
        case OctaveCrashed():
            failure = Failure.CRASH
        case _:
            failure = Failure.ERROR
    return CallResult(failure=failure, message=str(outcome.error))
