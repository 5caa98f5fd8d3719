"""Finds the capsules that can cover a pixel of an eye, and which pixels those are."""

import numpy as np
from numba import njit

from components.component import Array
from components.eye import SHADOW
from systems.senses.sight.optics import OTHER, Optics

f32 = np.float32

# Capsules wait in a small block, a run of BLOCK values for each field. Fixed offsets let the compiler use SIMD.
BLOCK = 128
AX, AY, AZ, BX, BY, BZ, RADIUS, PAINT, STEP, DROP, TOP, WIDEN, WIDENED, LEFT, RIGHT, UPPER, LOWER, END = range(
    0, 18 * BLOCK, BLOCK
)
SLACK = 1e-4  # Radians; more than the error of `_atan2`.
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


@njit(cache=True, fastmath=True, error_model="numpy")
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
    step = edge_sin = edge_cos = widen = 0.0
    while pair < len(here):
        i = here[pair]
        if lenses[i, 0] != step:
            step = lenses[i, 0]
            edge_sin, edge_cos = np.sin(step * optics.columns / 2), np.cos(step * optics.columns / 2)
            widen = 1.001 * np.sin(min(np.hypot(step, lenses[i, 1]), np.pi) / 2) * optics.wide
        s, c = np.sin(heading[i]), np.cos(heading[i])
        eye_x, eye_y = optics.right * c - optics.ahead * s, optics.right * s + optics.ahead * c
        if len(lead):
            eye_x, eye_y = eye_x - lead[i, 0], eye_y - lead[i, 1]
        eye_z, s, c = position[i, 2] + optics.height, s * yaw_cos + c * yaw_sin, c * yaw_cos - s * yaw_sin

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
            dx, dy, tag = dx - places[index, 0], dy - places[index, 1], tags[thing.kind]
            for k in range(thing.first, thing.last):
                capsule = capsules[k]
                if squared > capsule.within * capsule.within or (planar and capsule.flat and tag == OTHER):
                    continue
                ax, ay, bx, by = capsule.a[0] + dx, capsule.a[1] + dy, capsule.b[0] + dx, capsule.b[1] + dy
                for shadow in range(own, 1 + (optics.shadows & capsule.shadow)):
                    az, bz, radius = capsule.a[2] - eye_z, capsule.b[2] - eye_z, capsule.radius * unit
                    if planar:
                        az = bz = 0.0
                    elif shadow or capsule.flat:
                        az = bz = (LIFT if shadow else LIFT / (2 + capsule.radius)) - eye_z
                        radius = -radius
                    n = waiting & (BLOCK - 1)  # The mask spares a check for a negative index.
                    block[AX + n], block[AY + n] = (ax * c + ay * s) * unit, (ay * c - ax * s) * unit
                    block[BX + n], block[BY + n] = (bx * c + by * s) * unit, (by * c - bx * s) * unit
                    block[AZ + n], block[BZ + n], block[RADIUS + n] = az * unit, bz * unit, radius
                    block[PAINT + n] = SHADOW if shadow else capsule.color if optics.color else -tag
                    block[STEP + n], block[DROP + n], block[TOP + n] = step, lenses[i, 1], lenses[i, 2]
                    block[WIDEN + n], viewers[n] = widen * (radius > 0), i
                    waiting += 1
                    if waiting == BLOCK:
                        count, waiting = _flush(block, viewers, waiting, optics, patches, count), 0
    return _flush(block, viewers, waiting, optics, patches, count)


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
    return sine * (f32(1) + f32(0.571) * sine * sine) + f32(SLACK)


@njit(cache=True, fastmath=True, error_model="numpy")
def _bound(block: Array, columns: float, rows: float) -> None:
    """Widens the block's capsules, and finds their boxes. Columns run on past both edges of the eye."""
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
        radius = max(abs(block[RADIUS + n]), block[WIDEN + n] * closest)
        block[WIDENED + n] = radius

        first, half_a, half_b = _atan2(ax, ay), _half_angle(radius, to_a), _half_angle(radius, to_b)
        second = first + _atan2(bx * ay - by * ax, ax * bx + ay * by)
        left, right = min(first - half_a, second - half_b), max(first + half_a, second + half_b)
        around, per_column, middle = near <= radius, one / block[STEP + n], (columns - one) * f32(0.5)
        block[LEFT + n] = (f32(-np.pi) if around else left) * per_column + middle
        block[RIGHT + n] = (f32(np.pi) if around else right) * per_column + middle

        spread, half = (radius if flat else zero), _half_angle(zero if flat else radius, closest)
        inner, outer = max(near - spread, zero), far + spread
        top = _atan2(high, inner if high > 0 else outer) + half
        bottom = _atan2(low, inner if low < 0 else outer) - half
        per_row, inside = one / max(block[DROP + n], f32(1e-9)), (closest <= radius) & (not flat)
        upper = zero if inside else max(np.ceil((block[TOP + n] - top) * per_row), zero)
        lower = rows if inside else min(np.floor((block[TOP + n] - bottom) * per_row) + one, rows)
        block[UPPER + n], block[LOWER + n] = upper, zero if closest - abs(block[RADIUS + n]) > one else lower


@njit(cache=True, fastmath=True, error_model="numpy")
def _flush(block: Array, viewers: Array, waiting: int, optics: Optics, patches: Array, count: int) -> int:
    """Makes patches of the waiting capsules whose boxes hold a pixel's centre, and returns the new count."""
    columns = f32(optics.columns)
    _bound(block, columns, f32(optics.rows))
    for n in range(waiting):
        if block[UPPER + n] >= block[LOWER + n]:
            continue
        turn = f32(2 * np.pi) / block[STEP + n]
        # A capsule that lies across the rear can show at both edges.
        behind = turn if block[RIGHT + n] - turn > 0 else -turn
        for shift in (f32(0), behind):
            left = max(np.ceil(block[LEFT + n] - shift), f32(0))
            right = min(np.floor(block[RIGHT + n] - shift) + f32(1), columns)
            if left >= right:
                continue
            if count < len(patches):
                patch, radius = patches[count], block[RADIUS + n]
                ux, uy, uz = block[BX + n] - block[AX + n], block[BY + n] - block[AY + n], block[BZ + n] - block[AZ + n]
                patch.length = np.sqrt(ux * ux + uy * uy + uz * uz)
                scale = f32(1) / max(patch.length, f32(1e-20))
                patch.start[0], patch.start[1], patch.start[2] = block[AX + n], block[AY + n], block[AZ + n]
                patch.axis[0], patch.axis[1], patch.axis[2] = ux * scale, uy * scale, uz * scale
                patch.radius, patch.solid = radius if radius < 0 else block[WIDENED + n], radius / block[WIDENED + n]
                patch.paint, patch.viewer = block[PAINT + n], viewers[n]
                patch.box[0], patch.box[1], patch.box[2], patch.box[3] = left, right, block[UPPER + n], block[LOWER + n]
            count += 1
    return count
