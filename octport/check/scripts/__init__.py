"""Checking a script against its port, and sampling the calls that scripts make."""

lazy from octport.check.scripts.call_samples import record_calls
lazy from octport.check.scripts.checker import check_script, check_through_scripts

__all__ = ["check_script", "check_through_scripts", "record_calls"]
