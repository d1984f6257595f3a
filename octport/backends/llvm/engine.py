"""From LLVM IR to a callable function, through llvmlite and a cache of object code."""

import ctypes
import functools
import os
import re
from collections.abc import Callable
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from octport import disk_cache
from octport.backends.llvm.interface import UnsupportedError

# It keeps the interpreter's lock, and raises any exception that a request left pending.
_KERNEL_TYPE = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)


@functools.cache
def _get_processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        return llvm.get_host_cpu_name(), ""


def _create_target_machine() -> Any:
    name, features = _get_processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(name, features, opt=2, codemodel="jitdefault", jit=True)


def _compile_module(text: str) -> bytes:
    machine, module = _create_target_machine(), llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization, options.loop_unrolling = True, False
    pass_builder = llvm.create_pass_builder(machine, options)
    pass_builder.getModulePassManager().run(module, pass_builder)
    return machine.emit_object(module)


def _get_object_code(text: str) -> bytes:
    versions = (llvmlite.__version__, os.path.getmtime(__file__), llvm.get_process_triple())
    path = disk_cache.get_entry_path("loops", text, versions, _get_processor())
    if (code := disk_cache.read_entry(path)) is None:
        disk_cache.write_entry(path, code := _compile_module(text))
    return code


def _resolve_symbols(text: str) -> None:
    """A symbol that LLVM cannot find would end the process."""
    for name in re.findall(r"^(?:declare \w+ )?@(Py\w+)", text, re.MULTILINE):
        llvm.add_symbol(name, ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value)
    for name in re.findall(r"^declare (?:double|ptr) @(?:llvm\.)?(\w+)", text, re.MULTILINE):
        if not llvm.address_of_symbol(name):
            raise UnsupportedError(f"a C library without {name}")


@functools.cache
def load_function(text: str) -> Callable[[int, int], int]:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _create_target_machine())
    _resolve_symbols(text)
    engine.add_object_file(llvm.ObjectFileRef.from_data(_get_object_code(text)))
    engine.finalize_object()
    function: Any = _KERNEL_TYPE(engine.get_function_address("run"))
    function.engine = engine  # which owns the code
    return function
