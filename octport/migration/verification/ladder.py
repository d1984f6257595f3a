"""The order in which texts are tried, and which file a failure is blamed on."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from octport.backends.numpy.context import Style
from octport.check.results import Result, Verdict, get_worst_verdict
from octport.migration.results import Level
from octport.migration.verification.builds import Build, Builder, Fallback
from octport.migration.verification.verifier import Verification, Verifier

_PYTHON_LOCATION = re.compile(r" \([^()]+\.py:\d+\)$")  # in a text that is not kept
_PYTHON_FILE = re.compile(r"(\w+\.py):\d")  # a traceback has the innermost frame first


class Ladder:
    """Moves each failing file through the styles and then to an exact port, callees first."""

    def __init__(
        self,
        builder: Builder,
        verifier: Verifier,
        callees: Mapping[str, Collection[str]],
    ) -> None:
        """`callees` has, for each stem, the files that its code names."""
        self._builder, self._verifier = builder, verifier
        self._callees = callees
        self._styles = dict.fromkeys(callees, Style.IDIOMATIC)
        self._first_failures: dict[str, Fallback] = {}
        # Demoted for a failure that a callee may have caused, with its symptom.
        self._retryable: dict[str, list[str]] = {}
        self._unresolved: set[str] = set()  # their exact ports differ in the same results
        self.exact: dict[str, Fallback] = {}
        # The files that cannot run on their own, and why. Their scripts' checks stand for theirs.
        self.dependent: dict[str, Fallback] = {}

    def find_build(self) -> tuple[Build, dict[str, Verification]]:
        """A file that does not pass is exact, unless its exact port is no better."""
        while True:
            build = self._build_accepted()
            verifications: dict[str, Verification] = {}
            for stem in self._order_files(build):
                if stem in self.dependent:
                    continue
                verification = verifications[stem] = self._verifier.verify_file(build, stem)
                if not verification.result.verdict.passes and self._respond(build, stem):
                    break
            else:
                if self._verify_through_scripts(build, verifications):
                    return build, verifications

    def _build_accepted(self) -> Build:
        """A build in which the back end refuses no file that has another style left."""
        while True:
            self.exact = self._builder.add_coupled_files(self.exact)
            build = self._builder.build(self._styles, self.exact)
            refused = build.refusals.keys() - self.exact.keys()
            if not refused:
                return self._builder.format_build(build)
            # A callee's refusal may be the cause of its caller's.
            leaves = [
                stem for stem in refused if refused.isdisjoint({*self._callees[stem]} - {stem})
            ]
            for stem in sorted(leaves or refused):
                self._demote(stem, build.refusals[stem])

    def _order_files(self, build: Build) -> Iterator[str]:
        """Functions come first, while the oracle is still running the scripts."""
        stems = sorted(build.files, key=lambda stem: build.files[stem].module.is_script)
        return iter(dict.fromkeys(other for stem in stems for other in build.find_closure(stem)))

    def _respond(self, build: Build, stem: str) -> bool:
        """Act on a verdict that does not pass. Returns whether the build is to change."""
        verification = self._verifier.verify_file(build, stem)
        failure = describe_failure(verification.result)
        if stem in self._unresolved:
            return False
        if verification.is_conclusive:
            self.dependent[stem] = failure
            return False
        if self._demote_raising_callee(build, stem, verification.result):
            return True
        # Each callee has passed its own check, so it is suspected only if the exact port fails too.
        if stem not in self.exact:
            self._retryable.setdefault(stem, _get_symptom(verification.result))
            self._demote(stem, failure)
            return True
        if (culprit := self._find_culprit(build, stem)) != stem:
            self._demote(culprit, _describe_call_failure(verification.result))
        elif (
            self._retryable.get(stem) == (symptom := _get_symptom(verification.result)) and symptom
        ):
            self._unresolved.add(stem)
        else:
            return False
        if stem in self._retryable:
            del self._retryable[stem], self._first_failures[stem]
            self._styles[stem] = Style.IDIOMATIC
            self.exact.pop(stem, None)
        return True

    def _demote_raising_callee(self, build: Build, stem: str, result: Result) -> bool:
        """If a callee raised, give it the first later style in which `stem` does not raise."""
        message = result.findings[0].message if result.findings else ""
        location = result.verdict is Verdict.FAILED and _PYTHON_FILE.search(message)
        paths = {build.files[other].entry.path: other for other in build.find_closure(stem)[:-1]}
        callee = paths.get(location[1]) if location else None
        if callee is None or callee in self.exact:
            return False
        for style in (style for style in Style if style > self._styles[callee]):
            styles = self._styles | {callee: style}
            verdict = self._verify_trial(build, stem, styles, self.exact)
            if verdict not in (None, Verdict.FAILED):
                self._first_failures.setdefault(callee, _describe_call_failure(result))
                self._styles = styles
                return True
        return False

    def _verify_trial(
        self, build: Build, stem: str, styles: Mapping[str, Style], exact: Mapping[str, Fallback]
    ) -> Verdict | None:
        """None if the back end refuses a file that `build` has."""
        trial = self._builder.build(styles, self._builder.add_coupled_files(exact))
        if not trial.refusals.keys() <= build.refusals.keys():
            return None
        return self._verifier.verify_file(self._builder.format_build(trial), stem).result.verdict

    def _find_culprit(self, build: Build, stem: str) -> str:
        """A callee, if `stem` passes once that and the callees before it are exact; else `stem`."""
        callees = [other for other in build.find_closure(stem)[:-1] if other not in self.exact]

        def passes_without(suspects: list[str]) -> bool:
            exact = self.exact | dict.fromkeys(suspects, Fallback(""))
            verdict = self._verify_trial(build, stem, self._styles, exact)
            return verdict is not None and verdict.passes

        if not callees or not passes_without(callees):
            return stem
        low, high = 0, len(callees)  # it fails without the first `low`, and passes without `high`
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if passes_without(callees[:middle]) else (middle, high)
        return callees[low]

    def _demote(self, stem: str, failure: Fallback) -> None:
        self._first_failures.setdefault(stem, failure)
        if self._styles[stem] is max(Style):
            self.exact[stem] = self._first_failures[stem]
        else:
            self._styles[stem] = Style(self._styles[stem] + 1)

    def _verify_through_scripts(self, build: Build, verifications: dict[str, Verification]) -> bool:
        """Give each dependent file the verdict of the scripts that ran it, or else make it exact.

        Returns whether the build is final.
        """
        passed = [item.result for item in verifications.values() if item.result.verdict.passes]
        is_final = True
        for stem in self.dependent.keys() & build.files.keys():
            file, failure = build.files[stem], self.dependent[stem]
            code = file.entry.path, "script" if file.module.is_script else "function"
            results = [result for result in passed if code in result.executed_files]
            result = Result(file.module.source, None, Verdict.UNCHECKED, failure.reason)
            if results:
                names = tuple(result.source.name for result in results)
                build.files[stem] = file._replace(entry=replace(file.entry, checked_by=names))
                result.verdict = get_worst_verdict(result.verdict for result in results)
                result.reason = f"as called by {', '.join(names)}"
            elif file.level is not Level.EXACT:
                self.exact[stem], is_final = failure, False
            verifications[stem] = Verification(result)
        return is_final


def _get_symptom(result: Result) -> list[str]:
    """The results that differ."""
    return sorted(item.subject for item in result.findings if item.verdict is Verdict.DIFFERS)


def _describe_call_failure(result: Result) -> Fallback:
    return Fallback(f"as called by {result.source.name}, {describe_failure(result).reason}")


def describe_failure(result: Result) -> Fallback:
    lines = (finding.line for finding in result.findings if finding.file in (None, result.source))
    reason = _PYTHON_LOCATION.sub("", result.reason) or str(result.verdict)
    return Fallback(reason, next(filter(None, lines), None))
