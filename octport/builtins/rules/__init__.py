"""Type rules: the types of a builtin's outputs, given the types of its arguments.

A rule must hold for every call that returns. It may ignore calls that raise.
"""
