"""Random numbers for a kernel, drawn ahead from one of the runtime's streams."""

import ctypes
from typing import Any

from octport.builtins import random_numbers
from octport.runtime.values import Array

_MIN_BLOCK_SIZE, _MAX_BLOCK_SIZE = 256, 1 << 15
_STATE_BYTES = 4 * 625  # a Mersenne Twister's words, and its index into them


class RandomBuffer:
    def __init__(self, name: str) -> None:
        self._stream = stream = random_numbers.stream_of(name)
        # A twister's `state` property takes longer than a short loop does.
        self._address = stream.bits.ctypes.state_address if hasattr(stream, "bits") else 0
        self._checkpoints: list[tuple[int, Any]] = []  # each block's first index and stream state
        self.count = 0

    def draw_block(self, committed_count: int) -> Array:
        """The first `committed_count` numbers will not be rewound."""
        self._discard_checkpoints(committed_count)
        address = self._address
        state = ctypes.string_at(address, _STATE_BYTES) if address else [*self._stream.state]
        self._checkpoints.append((self.count, state))
        self._block = self._stream.many(min(max(self.count, _MIN_BLOCK_SIZE), _MAX_BLOCK_SIZE))
        self.count += len(self._block)
        return self._block

    def _discard_checkpoints(self, committed_count: int) -> None:
        while len(self._checkpoints) > 1 and self._checkpoints[1][0] <= committed_count:
            del self._checkpoints[0]

    def rewind(self, committed_count: int) -> None:
        """Leave the stream as if only `committed_count` numbers had been drawn."""
        self._discard_checkpoints(committed_count)
        start, state = self._checkpoints[0]
        if self._address:
            ctypes.memmove(self._address, state, _STATE_BYTES)
        else:
            self._stream.state = state
        self._stream.many(committed_count - start)
