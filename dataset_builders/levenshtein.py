"""Levenshtein distances up to a limit, bit-parallel (Myers 1999), from one pattern to many texts at once.

The innermost loops run over the texts, so that the compiler turns them into vector instructions.
"""

import numba
import numpy as np
from numpy.typing import NDArray

Tokens = NDArray[np.uint16]
Bits = NDArray[np.uint64]

LANES = 256

_COLUMNS_A_ROUND = 8
_ONE, _TOP = np.uint64(1), np.uint64(63)
# The rows of the table of lanes. After these come the rises and the falls of each block of 64 pattern tokens.
_EQUAL, _RISE_IN, _FALL_IN, START, VALUE, _BLOCKS = range(6)


@numba.njit(cache=True, nogil=True)
def prepare(tokens: Tokens, alphabet: int) -> tuple[Bits, Bits]:
    """A pattern, which has the places of each token of the alphabet as bits, and a table of lanes to work in."""
    pattern = np.zeros((len(tokens) // 64 + 1, alphabet), np.uint64)
    for at in range(len(tokens)):
        pattern[at >> 6, tokens[at]] |= _ONE << np.uint64(at & 63)
    return pattern, np.empty((_BLOCKS + 2 * len(pattern), LANES), np.uint64)


@numba.njit(cache=True, nogil=True)
def _advance(lanes: Bits, count: int, block: int, carried: np.uint64, diagonal: np.uint64) -> None:
    """Move a block on by one column. `carried` is 0 in the top block; `diagonal` has the bit of the followed row."""
    of_rises = np.uint64(_BLOCKS + 2 * block)
    for lane in range((count + 7) // 8 * 8):  # whole vectors; the spare lanes are never read
        rises, falls = lanes[of_rises, lane], lanes[of_rises + _ONE, lane]
        rise_in, fall_in = lanes[_RISE_IN, lane] & carried | carried ^ _ONE, lanes[_FALL_IN, lane] & carried
        equal = lanes[_EQUAL, lane] | fall_in
        same = (((equal & rises) + rises) ^ rises) | equal | falls
        up, down = falls | ~(same | rises), same & rises
        lanes[_RISE_IN, lane], lanes[_FALL_IN, lane] = up >> _TOP, down >> _TOP
        up, down = up << _ONE | rise_in, down << _ONE | fall_in
        lanes[of_rises, lane], lanes[of_rises + _ONE, lane] = down | ~(same | up), up & same
        lanes[VALUE, lane] += np.uint64(~same & diagonal != 0)


@numba.njit(cache=True, nogil=True)
def _keep(lanes: Bits, count: int, limit: int, first_block: int, last_block: int) -> int:
    kept = np.uint64(0)
    for lane in range(count):
        lanes[_EQUAL, kept] = lane
        kept += np.uint64(np.int64(lanes[VALUE, lane]) <= limit)
    if np.int64(kept) < count:
        for rows in (range(START, VALUE + 1), range(_BLOCKS + 2 * first_block, _BLOCKS + 2 * last_block + 2)):
            for row in rows:
                for lane in range(np.int64(kept)):
                    lanes[np.uint64(row), lane] = lanes[np.uint64(row), lanes[_EQUAL, lane]]
    return int(np.int64(kept))


@numba.njit(cache=True, nogil=True)
def within(pattern: Bits, size: int, lanes: Bits, count: int, tokens: Tokens, length: int, limit: int) -> int:
    """Keep the texts that are at most `limit` from a pattern of `size` tokens, in order, and return their number.

    The texts are `length` tokens from each of `lanes[START, :count]`. Their distances end up in `lanes[VALUE]`.
    Values never fall along the diagonal that ends in the last cell, so a text goes once that passes the limit.
    """
    offset = size - length
    reach = max(limit - abs(offset), 0) // 2 + 1
    for lane in range(count):
        lanes[VALUE, lane] = abs(offset)
    ready = 0
    for column in range(length):
        if not count:
            break
        row = column + offset
        first, last = max(min(row, column) - reach, 0) >> 6, min(max(row, column) + reach, size) >> 6
        while ready <= last:
            for lane in range(count):
                lanes[_BLOCKS + 2 * ready, lane], lanes[_BLOCKS + 2 * ready + 1, lane] = ~np.uint64(0), 0
            ready += 1
        for block in range(first, last + 1):
            for lane in range(count):
                lanes[_EQUAL, lane] = pattern[np.uint64(block), tokens[lanes[START, lane] + np.uint64(column)]]
            diagonal = np.uint64(block == row >> 6) << np.uint64(row & 63)
            _advance(lanes, count, block, np.uint64(block > first), diagonal)
        if column % _COLUMNS_A_ROUND == _COLUMNS_A_ROUND - 1:
            count = _keep(lanes, count, limit, first, last)
    return _keep(lanes, count, limit, 0, -1)
