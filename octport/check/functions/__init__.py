"""Checking a function on real calls, and on variations of them."""

lazy from octport.check.functions.checker import FunctionChecker, check_function

__all__ = ["FunctionChecker", "check_function"]
