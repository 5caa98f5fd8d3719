"""Keeps discs and capsules apart on the ground, without friction or bounce. Points and moves are complex numbers.

Each body makes the move that it wants, and overlaps are then pushed apart, the lighter body giving way more (position
based dynamics: Müller and others, 2007). A move that would still end in a wall, or beyond it, is not made.
"""

from typing import Any

import numpy as np
from numba import njit

from components.component import Array

ROUNDS = 12  # of pushing apart, in a substep
WALL_ROUNDS = 4  # that follow, in which only walls push
SLACK = 1e-9  # An overlap of less than this share of two radii is rounding.
DENT = 0.01  # The share of two radii by which a body may end inside a wall.
BODY = np.dtype(
    [
        ("move", "c16"),  # What it wants in this frame.
        ("half", "c16"),  # From its centre to that of one round end.
        ("low", "c16"),  # The moves that take it to the world's south-west and north-east corners.
        ("high", "c16"),
        ("heading", "f8"),
        ("radius", "f8"),
        ("give", "f8"),  # 1 / mass, and 0 if it is fixed.
        ("extent", "f8"),  # From its centre to the furthest point that it is likely to cover.
        ("most", "f8"),  # The longest move that pushes can give it. No wall beyond that need be known.
    ]
)


@njit(cache=True, error_model="numpy")
def separate(
    bodies: Array,
    loose: int,
    here: Array,
    there: Array,
    offset: Array,
    wall_here: Array,
    wall_there: Array,
    wall_offset: Array,
    substeps: int,
    step: float,
) -> Array:
    """(loose, 2) velocities for the first `loose` bodies, from their pairs with each other and with the fixed rest."""
    most = len(here) + len(wall_here)
    ends, ways, count = np.empty((most, 2), np.int64), np.empty(most, np.complex128), 0
    for pair in range(len(here)):
        i, j, way = here[pair], there[pair], complex(offset[pair, 0], offset[pair, 1])
        if i < j and _length(way) <= bodies[i].extent + bodies[j].extent:
            ends[count, 0], ends[count, 1], ways[count] = i, j, way
            count += 1
    first_wall = count
    for pair in range(len(wall_here)):
        i, j, way = wall_here[pair], loose + wall_there[pair], complex(wall_offset[pair, 0], wall_offset[pair, 1])
        a, b = bodies[i], bodies[j]
        if _length(_gap(way, a.half, b.half)) <= a.radius + b.radius + a.most + _length(b.move):
            ends[count, 0], ends[count, 1], ways[count] = i, j, way
            count += 1

    done, moves = np.zeros(len(bodies), np.complex128), np.empty(len(bodies), np.complex128)
    for _ in range(substeps):
        for i in range(len(bodies)):
            moves[i] = _inside(bodies[i].move / substeps, done[i], bodies[i])
        for turn in range(ROUNDS + WALL_ROUNDS):
            pushed = False
            for pair in range(0 if turn < ROUNDS else first_wall, count):
                i, j = ends[pair, 0], ends[pair, 1]
                a, b = bodies[i], bodies[j]
                overlap, normal = _overlap(ways[pair] + done[j] - done[i], moves[j] - moves[i], a.half, a, b)
                if overlap > SLACK * (a.radius + b.radius):
                    push, pushed = normal * (overlap / (a.give + b.give)), True
                    moves[i] = _inside(moves[i] - push * a.give, done[i], a)
                    moves[j] = _inside(moves[j] + push * b.give, done[j], b)
            if not pushed:
                break
        for i in range(loose):
            if _dot(moves[i], moves[i]) > (bodies[i].most / substeps) ** 2:
                moves[i] *= bodies[i].most / substeps / _length(moves[i])
        for pair in range(first_wall, count):
            i, j = ends[pair, 0], ends[pair, 1]
            a, b, way = bodies[i], bodies[j], ways[pair] + done[j] - done[i]
            # A turn can swing a capsule's end through a wall, so its middle is held back as a disc would be.
            if _dents(way, moves[j], moves[i], a.half, a, b) or (a.half and _dents(way, moves[j], moves[i], 0j, a, b)):
                moves[i] = 0
        done += moves
    return done[:loose].view(np.float64).reshape(loose, 2) / step


@njit(cache=True, inline="always")
def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@njit(cache=True, inline="always")
def _length(way: complex) -> float:
    return np.sqrt(_dot(way, way))


@njit(cache=True)
def _inside(move: complex, done: complex, body: Any) -> complex:
    """The part of a further move that the world's edges allow."""
    low, high = body.low - done, body.high - done
    return complex(min(max(move.real, low.real), high.real), min(max(move.imag, low.imag), high.imag))


@njit(cache=True, inline="always")
def _dents(way: complex, wall_move: complex, move: complex, half: complex, a: Any, wall: Any) -> bool:
    """Whether a move would leave `a` deeper in a wall than standing still would."""
    allowed = max(_overlap(way, wall_move, half, a, wall)[0], DENT * (a.radius + wall.radius))
    return _overlap(way, wall_move - move, half, a, wall)[0] > allowed


@njit(cache=True, error_model="numpy")
def _overlap(way: complex, move: complex, half: complex, a: Any, b: Any) -> tuple[float, complex]:
    """How deep `b` lies in `a`, and which way is out, once it has moved from `way` beyond it. `half` is that of `a`.

    After a move that leads through the middle of `a`, the way out is back.
    """
    radii, before, after = a.radius + b.radius, _gap(way, half, b.half), _gap(way + move, half, b.half)
    if before == 0 and half != 0 and b.half != 0:  # They lie crossed, and part on the side where the middle of `a` is.
        across = 1j * b.half / _length(b.half)
        across = across if _dot(across, way) >= 0 else -across
        return radii + abs(_dot(across, half)) - _dot(across, way + move), across
    if _dot(before, before + move) <= 0 and before != 0:
        long, short = (half, b.half) if _length(half) > _length(b.half) else (b.half, half)
        if _length(_gap(way + move / 2, long, move / 2)) < radii / 2 + _length(short):
            back = before / _length(before)
            return radii - _dot(back, before + move), back
    if _dot(after, after) >= radii * radii:
        return 0.0, 0j
    if after != 0:
        return radii - _length(after), after / _length(after)
    aside = 1j * b.half / _length(b.half) if b.half != 0 else np.exp(1j * a.heading)  # Their middles meet.
    return radii, aside if _dot(aside, way) >= 0 else -aside


@njit(cache=True, error_model="numpy")
def _gap(way: complex, ours: complex, theirs: complex) -> complex:
    """The shortest vector between two segments.

    Each is given by the vector from its middle to an end, and `way` leads from the first's middle to the second's.
    """
    if ours == 0 and theirs == 0:
        return way
    uu, vv, uv = _dot(ours, ours), _dot(theirs, theirs), _dot(ours, theirs)
    uw, vw, apart = _dot(ours, way), _dot(theirs, way), uu * vv - uv * uv
    s = min(max((uw * vv - vw * uv) / apart, -1.0), 1.0) if apart > SLACK * uu * vv else 0.0
    t = min(max((uv * s - vw) / vv, -1.0), 1.0) if vv else 0.0
    s = min(max((uv * t + uw) / uu, -1.0), 1.0) if uu else 0.0
    gap = way + theirs * t - ours * s
    return gap if _dot(gap, gap) > SLACK**2 * (uu + vv) else 0j
