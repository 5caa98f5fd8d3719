"""Finds the capsules that can cover a pixel of an eye, and which pixels those are."""

import numpy as np
from numba import njit

from components.component import Array
from components.senses.eye import SHADOW
from systems.senses.sight.optics import OTHER, Optics, f32

# Capsules wait in a small block, a run of BLOCK values for each field. Fixed offsets let the compiler use SIMD.
BLOCK = 128
AX, AY, AZ, BX, BY, BZ, RADIUS, PAINT, STEP, DROP, TOP, EDGE, WIDEN = range(0, 13 * BLOCK, BLOCK)
WIDENED, LENGTH, UPPER, LOWER, LEFT, LEFT_AGAIN, RIGHT, RIGHT_AGAIN, END = range(13 * BLOCK, 22 * BLOCK, BLOCK)
SLACK = 1e-4  # Radians; more than the error of `_atan2`.
HAIR = 1e-7  # Metres. What is nearer to an eye counts as this far ahead of it.
LIFT = 1e-3  # Metres. Shadows lie this far above the ground, and small flat things between them and large ones.


@njit(cache=True)
def focus(optics: Optics, fov: Array) -> Array:
    """The lenses of a view. Rows that would pass straight up or down are pressed together to end there."""
    lenses = np.zeros((len(fov), 3), np.float32)
    for i in range(len(fov)):
        lenses[i, 0] = step = np.radians(fov[i]) / optics.columns
        if optics.rows > 1:
            half = (optics.vertical_fov or step * optics.rows) / 2
            top, bottom = min(optics.pitch + half, np.pi / 2), max(optics.pitch - half, -np.pi / 2)
            lenses[i, 1] = drop = (top - bottom) / optics.rows
            lenses[i, 2] = top - drop / 2
    return lenses


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def cull(
    optics: Optics,
    lenses: Array,
    tags: Array,
    ids: Array,
    position: Array,
    heading: Array,
    lead: Array,
    here: Array,
    there: Array,
    offset: Array,
    places: Array,
    things: Array,
    capsules: Array,
    patches: Array,
) -> int:
    """Fills `patches` as far as it goes, and returns how many there are.

    `here`, `there` and `offset` pair viewers with things, measured from `lead` beyond each viewer, if that has rows.
    """
    block, viewers, facing = np.zeros(END, np.float32), np.zeros(BLOCK, np.int32), np.empty(len(places), np.int32)
    planar, unit = optics.rows == 1, 1 / optics.range
    yaw_sin, yaw_cos = np.sin(optics.yaw), np.cos(optics.yaw)
    waiting = count = pair = 0
    step = drop = edge_sin = edge_cos = widen = 0.0
    while pair < len(here):
        i = here[pair]
        if lenses[i, 0] != step or lenses[i, 1] != drop:
            step, drop = lenses[i, 0], lenses[i, 1]
            edge_sin, edge_cos = np.sin(step * optics.columns / 2), np.cos(step * optics.columns / 2)
            widen = 1.001 * np.sin(min(np.hypot(step, lenses[i, 1]), np.pi) / 2) * optics.wide
        s, c = np.sin(heading[i]), np.cos(heading[i])
        eye_x, eye_y = optics.right * c - optics.ahead * s, optics.right * s + optics.ahead * c
        if len(lead):
            eye_x, eye_y = eye_x - lead[i, 0], eye_y - lead[i, 1]
        eye_z, s, c = position[i, 2] + optics.height, s * yaw_cos + c * yaw_sin, c * yaw_cos - s * yaw_sin
        lens, ground = (step, lenses[i, 1], lenses[i, 2], edge_cos, widen), (LIFT - eye_z) * unit

        found, margin = 0, widen * optics.range
        while pair < len(here) and here[pair] == i:
            dx, dy = offset[pair, 0] - eye_x, offset[pair, 1] - eye_y
            outside = abs(dx * c + dy * s) * edge_cos - (dy * c - dx * s) * edge_sin
            facing[found] = pair
            found += outside <= things[there[pair]].extent + margin
            pair += 1

        for near in range(found):
            index = there[facing[near]]
            thing, dx, dy = things[index], offset[facing[near], 0] - eye_x, offset[facing[near], 1] - eye_y
            squared, own = dx * dx + dy * dy, thing.id == ids[i]
            if squared < HAIR * HAIR:  # On the eye's own spot, it would lie on no side at all.
                dx, dy = -s * HAIR, c * HAIR
            dx, dy, tag = dx - places[index, 0], dy - places[index, 1], tags[thing.kind]
            for k in range(thing.first, thing.last):
                capsule = capsules[k]
                if squared > capsule.within * capsule.within:
                    break
                ax, ay, bx, by = capsule.a[0] + dx, capsule.a[1] + dy, capsule.b[0] + dx, capsule.b[1] + dy
                ax, ay, bx, by = ax * c + ay * s, ay * c - ax * s, bx * c + by * s, by * c - bx * s
                az, bz, radius = capsule.a[2] - eye_z, capsule.b[2] - eye_z, capsule.radius * unit
                if planar:
                    az = bz = 0.0
                elif capsule.flat:
                    az = bz = LIFT / (2 + capsule.radius) - eye_z
                    radius = -radius
                # Both are written, and counted only if wanted: that is cheaper than a branch.
                ends, paint = (ax * unit, ay * unit, bx * unit, by * unit), capsule.color if optics.color else -tag
                _hold(block, viewers, waiting, i, lens, ends, az * unit, bz * unit, radius, paint)
                waiting += not (own | (planar & capsule.flat & (tag == OTHER)))
                if optics.shadows:
                    _hold(block, viewers, waiting, i, lens, ends, ground, ground, -radius, SHADOW)
                    waiting += capsule.shadow
                if waiting >= BLOCK - 1:
                    count, waiting = _flush(block, viewers, waiting, optics, patches, count), 0
    return _flush(block, viewers, waiting, optics, patches, count)


@njit(cache=True, fastmath=True, inline="always")
def _hold(
    block: Array,
    viewers: Array,
    n: int,
    viewer: int,
    lens: tuple,
    ends: tuple,
    az: float,
    bz: float,
    radius: float,
    paint: int,
) -> None:
    n &= BLOCK - 1  # Spares the checks for a negative index.
    block[AX + n], block[AY + n], block[BX + n], block[BY + n] = ends
    block[STEP + n], block[DROP + n], block[TOP + n], block[EDGE + n], block[WIDEN + n] = lens
    block[AZ + n], block[BZ + n], block[RADIUS + n], block[PAINT + n], viewers[n] = az, bz, radius, paint, viewer


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _atan2(y: float, x: float) -> float:
    """Within 2e-5 radians, and free of calls."""
    t = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), f32(1e-20))
    q = t * t
    angle = t * (
        f32(0.999866) + q * (f32(-0.3302995) + q * (f32(0.180141) + q * (f32(-0.085133) + q * f32(0.0208351))))
    )
    angle = f32(np.pi / 2) - angle if abs(y) > abs(x) else angle
    angle = f32(np.pi) - angle if x < 0 else angle
    return -angle if y < 0 else angle


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _half_angle(radius: float, distance: float) -> float:
    """At least the angle from a sphere's centre to its rim."""
    sine = min(radius / max(distance, f32(1e-20)), f32(1))
    q = sine * sine
    return sine * (f32(1) + q * (f32(1 / 6) + q * f32(np.pi / 2 - 7 / 6))) + f32(SLACK)


@njit(cache=True, fastmath=True, error_model="numpy")
def _bound(block: Array, columns: float, rows: float) -> None:
    """Widens the block's capsules, and finds their boxes."""
    zero, one = f32(0), f32(1)
    for n in range(BLOCK):
        ax, ay, az = block[AX + n], block[AY + n], block[AZ + n]
        bx, by, bz = block[BX + n], block[BY + n], block[BZ + n]
        ux, uy, flat = bx - ax, by - ay, block[RADIUS + n] < 0
        share = min(max(-(ax * ux + ay * uy) / (ux * ux + uy * uy + f32(1e-20)), zero), one)
        near = np.sqrt((ax + ux * share) * (ax + ux * share) + (ay + uy * share) * (ay + uy * share))
        to_a, to_b, high, low = np.sqrt(ax * ax + ay * ay), np.sqrt(bx * bx + by * by), max(az, bz), min(az, bz)
        level = max(max(low, -high), zero)
        far, closest = max(to_a, to_b), np.sqrt(near * near + level * level)
        radius = max(abs(block[RADIUS + n]), zero if flat else block[WIDEN + n] * closest)
        block[WIDENED + n], block[LENGTH + n] = radius, np.sqrt(ux * ux + uy * uy + (bz - az) * (bz - az))

        first, half_a, half_b = _atan2(ax, ay), _half_angle(radius, to_a), _half_angle(radius, to_b)
        second = first + _atan2(bx * ay - by * ax, ax * bx + ay * by)
        left, right = min(first - half_a, second - half_b), max(first + half_a, second + half_b)
        around, per_column, middle = near <= radius, one / block[STEP + n], (columns - one) * f32(0.5)
        left, right = f32(-np.pi) if around else left, f32(np.pi) if around else right
        turn = f32(2 * np.pi) if left + right < 0 else f32(-2 * np.pi)  # What lies across the rear shows at both edges.
        block[LEFT + n] = max(np.ceil(left * per_column + middle), zero)
        block[RIGHT + n] = min(np.floor(right * per_column + middle) + one, columns)
        block[LEFT_AGAIN + n] = max(np.ceil((left + turn) * per_column + middle), zero)
        block[RIGHT_AGAIN + n] = min(np.floor((right + turn) * per_column + middle) + one, columns)

        spread, half = (radius if flat else zero), _half_angle(zero if flat else radius, closest)
        inner, outer = max(near - spread, zero), far + spread
        if flat & (block[EDGE + n] > f32(0.1)):  # What reaches far only behind the eye, as its owner's shadow does.
            outer = max(min(outer, (max(ay, by) + radius) / block[EDGE + n]), zero)
        top = _atan2(high, inner if high > 0 else outer) + half
        bottom = _atan2(low, inner if low < 0 else outer) - half
        per_row, inside = one / max(block[DROP + n], f32(1e-9)), (closest <= radius) & (not flat)
        upper = zero if inside else max(np.ceil((block[TOP + n] - top) * per_row), zero)
        lower = rows if inside else min(np.floor((block[TOP + n] - bottom) * per_row) + one, rows)
        block[UPPER + n], block[LOWER + n] = upper, zero if closest - abs(block[RADIUS + n]) > one else lower


@njit(cache=True, fastmath=True, error_model="numpy")
def _flush(block: Array, viewers: Array, waiting: int, optics: Optics, patches: Array, count: int) -> int:
    """Makes patches of the waiting capsules whose boxes hold a pixel's centre, and returns the new count."""
    _bound(block, f32(optics.columns), f32(optics.rows))
    kept, boxes = np.empty(2 * BLOCK + 1, np.int32), 0
    for n in range(waiting):  # Free of branches, which could not be predicted.
        for box in (n, n + BLOCK):
            kept[boxes] = box
            boxes += (block[UPPER + n] < block[LOWER + n]) & (block[LEFT + box] < block[RIGHT + box])
    for k in range(min(boxes, len(patches) - count)):
        box = kept[k] & (2 * BLOCK - 1)
        n, patch = box & (BLOCK - 1), patches[count + k]
        radius, scale = block[RADIUS + n], f32(1) / max(block[LENGTH + n], f32(1e-20))
        for axis in range(3):
            patch.start[axis] = block[AX + axis * BLOCK + n]
            patch.axis[axis] = (block[BX + axis * BLOCK + n] - patch.start[axis]) * scale
        patch.radius, patch.solid = radius if radius < 0 else block[WIDENED + n], radius / block[WIDENED + n]
        patch.length, patch.paint, patch.viewer = block[LENGTH + n], block[PAINT + n], viewers[n]
        patch.box[0], patch.box[1] = block[LEFT + box], block[RIGHT + box]
        patch.box[2], patch.box[3] = block[UPPER + n], block[LOWER + n]
    return count + boxes
