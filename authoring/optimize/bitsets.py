"""Sets of examples as rows of 64-bit words."""

import numpy as np

from ...agents.compute.native import native

_PAIRS, _NIBBLES, _BYTES, _ONES = (np.uint64(byte * 0x0101010101010101) for byte in (0x55, 0x33, 0x0F, 0x01))


def pack(truths: np.ndarray) -> np.ndarray:
    """From bool [sets, examples] to uint64 [sets, words]."""
    packed = np.packbits(truths, axis=1)
    return np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8)))).view(np.uint64)


@native
def overlaps(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """[these, those]: the size of each intersection."""
    sizes = np.zeros((len(these), len(those)), np.int64)
    for a in range(len(these)):
        for b in range(len(those)):
            for word in range(these.shape[1]):
                # NumPy 1 cannot count bits. LLVM knows this idiom, and emits the one instruction that does.
                bits = these[a, word] & those[b, word]
                bits -= (bits >> np.uint64(1)) & _PAIRS
                bits = (bits & _NIBBLES) + ((bits >> np.uint64(2)) & _NIBBLES)
                sizes[a, b] += np.int64((((bits + (bits >> np.uint64(4))) & _BYTES) * _ONES) >> np.uint64(56))
    return sizes
