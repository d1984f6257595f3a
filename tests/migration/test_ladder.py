"""Which file the ladder demotes, with a model in place of the back end and the checks."""

from pathlib import Path

import pytest

from octport.backends.numpy.context import Style
from octport.backends.numpy.interface import StandaloneModule
from octport.check.manifest import ManifestEntry
from octport.check.results import Finding, Result, Verdict
from octport.migration.results import Level
from octport.migration.verification.builds import Build, BuiltFile, Fallback
from octport.migration.verification.ladder import Ladder
from octport.migration.verification.verifier import Verification

CALLEES = {"main": {"outer", "other"}, "outer": {"inner"}, "inner": set(), "other": set()}
STYLES = [style.name for style in Style]


class ModelBuilder:
    """The text of each file is the name of its style, or "EXACT"."""

    def __init__(self, refused):
        self.refused = refused

    def build(self, styles, exact):
        build = Build()
        for stem, callees in CALLEES.items():
            text, level = (
                ("EXACT", Level.EXACT) if stem in exact else (styles[stem].name, Level.PURE)
            )
            if text in self.refused.get(stem, ()):
                build.refusals[stem] = Fallback("no form", 7)
                continue
            source = Path(f"{stem}.m")
            module = StandaloneModule(
                source, stem, text, stem == "main", [*callees], set(), set(), {}, {}, {}, set()
            )
            build.files[stem] = BuiltFile(
                module, level, ManifestEntry(f"{stem}.py", source.name, level)
            )
        return build

    def add_coupled_files(self, exact):
        return exact

    def format_build(self, build):
        return build


class ModelVerifier:
    """`faults` has each file's wrong texts. Those of `hidden` show only in a caller's check."""

    def __init__(self, faults, hidden, unrunnable, raises):
        self.raises, self.checked_texts = raises, []
        self.faults, self.hidden, self.unrunnable = faults, hidden, unrunnable

    def verify_file(self, build, stem):
        source, closure = build.files[stem].module.source, build.find_closure(stem)
        self.checked_texts.append((stem, build.files[stem].module.text))
        if stem in self.unrunnable:
            return Verification(Result(source, None, Verdict.UNCHECKED, "Octave stops"), True)
        for other in closure:
            is_visible = other != stem or stem not in self.hidden
            if is_visible and build.files[other].module.text in self.faults.get(other, ()):
                findings = [Finding("x", "differs", line=3)]
                result = Result(source, None, Verdict.DIFFERS, "x differs", findings=findings)
                if self.raises:
                    result.verdict, findings[0].message = Verdict.FAILED, f"{other}.py:3"
                return Verification(result)
        executed = {(f"{other}.py", "function") for other in closure}
        return Verification(Result(source, None, Verdict.CLOSE, executed_files=executed))


def run_ladder(faults=None, hidden=(), refused=None, unrunnable=()):
    """The texts that are not idiomatic, the reasons of the exact files, and the verdicts."""
    verifier = ModelVerifier(faults or {}, hidden, unrunnable, raises=False)
    ladder = Ladder(ModelBuilder(refused or {}), verifier, CALLEES)
    build, verifications = ladder.find_build()
    texts = {stem: file.module.text for stem, file in build.files.items()}
    verdicts = {stem: verification.result.verdict for stem, verification in verifications.items()}
    return (
        {stem: text for stem, text in texts.items() if text != "IDIOMATIC"},
        ladder.exact,
        verdicts,
    )


@pytest.mark.parametrize("stem", CALLEES)
@pytest.mark.parametrize("wrong_count", [1, 2, 3])
def test_only_the_faulty_file_is_demoted(stem, wrong_count):
    texts, exact, verdicts = run_ladder({stem: STYLES[:wrong_count]})
    assert texts == {stem: [*STYLES, "EXACT"][wrong_count]}
    assert exact == ({stem: Fallback("x differs", 3)} if wrong_count == 3 else {})
    assert set(verdicts.values()) == {Verdict.CLOSE}


@pytest.mark.parametrize("stem", ["inner", "outer", "other"])
def test_fault_that_only_a_caller_shows_is_blamed_on_the_callee(stem):
    texts, exact, _ = run_ladder({stem: STYLES}, hidden={stem})
    assert texts == {stem: "EXACT"}
    assert exact[stem].reason.startswith("as called by ")


def test_callee_that_raises_is_demoted_before_its_caller_is_retried():
    verifier = ModelVerifier({"other": STYLES[:2]}, {"other"}, (), raises=True)
    build, _ = Ladder(ModelBuilder({}), verifier, CALLEES).find_build()
    assert build.files["other"].module.text == "HELPERS"
    assert {text for stem, text in verifier.checked_texts if stem == "main"} == {"IDIOMATIC"}


def test_faults_in_caller_and_callee():
    texts, _, _ = run_ladder({"main": STYLES[:1], "other": STYLES[:2]}, hidden={"other"})
    assert texts == {"main": "LITERAL", "other": "HELPERS"}


def test_refused_file_is_exact_with_line_and_reason():
    texts, exact, _ = run_ladder(refused={"inner": STYLES, "other": STYLES[:2]})
    assert texts == {"inner": "EXACT", "other": "HELPERS"}
    assert exact == {"inner": Fallback("no form", 7)}


def test_file_whose_exact_port_differs_alike_stays_idiomatic():
    texts, _, verdicts = run_ladder({"main": [*STYLES, "EXACT"]})
    assert (texts, verdicts["main"]) == ({}, Verdict.DIFFERS)


def test_function_that_cannot_run_alone_is_verified_by_its_script():
    texts, _, verdicts = run_ladder(unrunnable={"other"})
    assert (texts, verdicts["other"]) == ({}, Verdict.CLOSE)


def test_script_that_fails_in_the_oracle_verifies_nothing():
    texts, _, verdicts = run_ladder(unrunnable={"main", "other"})
    assert texts == {"main": "EXACT", "other": "EXACT"}
    assert verdicts["main"] is verdicts["other"] is Verdict.UNCHECKED
