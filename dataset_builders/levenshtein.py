"""Levenshtein distance up to a limit, bit-parallel (Myers 1999) and compiled."""

import numba
import numpy as np
from numpy.typing import NDArray

Tokens = NDArray[np.uint16]
Bits = NDArray[np.uint64]

_ONE, _TOP = np.uint64(1), np.uint64(63)


@numba.njit(cache=True, nogil=True)
def pattern_of(tokens: Tokens, alphabet: int) -> Bits:
    """For each token of the alphabet, the places where it stands. Two more rows are room for `distance`."""
    pattern = np.zeros((alphabet + 2, len(tokens) // 64 + 1), np.uint64)
    for at in range(len(tokens)):
        pattern[tokens[at], at >> 6] |= _ONE << np.uint64(at & 63)
    return pattern


@numba.njit(cache=True, nogil=True, inline="always")
def _step(equal: np.uint64, rises: np.uint64, falls: np.uint64, carry: tuple) -> tuple:
    """Advance 64 rows by one column. Return where the diagonal keeps its value, the new column, and the carry."""
    rise_in, fall_in = carry
    equal |= fall_in
    same = (((equal & rises) + rises) ^ rises) | equal | falls
    up, down = falls | ~(same | rises), same & rises
    carry = up >> _TOP, down >> _TOP
    up, down = up << _ONE | rise_in, down << _ONE | fall_in
    return same, down | ~(same | up), up & same, carry


@numba.njit(cache=True, nogil=True, inline="always")
def distance(pattern: Bits, size: int, tokens: Tokens, start: int, end: int, limit: int) -> int:
    """From a pattern of `size` tokens to `tokens[start:end]`: exact up to `limit`, and else some number above it.

    It follows the diagonal that ends in the table's last cell, since values never fall along one. Only the
    blocks of rows that are within the limit's reach are worked out.
    """
    index = np.uint32  # unsigned indices spare the check for negative ones
    rises, falls = index(len(pattern) - 2), index(len(pattern) - 1)
    offset = size - (end - start)
    value = abs(offset)
    reach = (limit - value) // 2 + 1
    for block in range(pattern.shape[1]):
        pattern[rises, index(block)], pattern[falls, index(block)] = ~np.uint64(0), 0
    for column in range(end - start):
        if value > limit:
            break
        token, row, carry = tokens[index(start + column)], column + offset, (_ONE, np.uint64(0))
        for block in range(max(min(row, column) - reach, 0) >> 6, (min(max(row, column) + reach, size) >> 6) + 1):
            at = index(block)
            same, pattern[rises, at], pattern[falls, at], carry = _step(
                pattern[token, at], pattern[rises, at], pattern[falls, at], carry
            )
            if block == row >> 6:
                value += np.int64(~same >> np.uint64(row & 63) & _ONE)
    return value
