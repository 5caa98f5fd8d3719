#version 330 core
// One point sprite for each square of pixels that a patch can cover. A point costs a software rasteriser
// a quarter of a quad's vertices and half of its primitives.

in vec4 vertex;  // the square's centre in the atlas (x, y) and its side, in pixels; the patch's paint
in vec4 start;   // the capsule's first end; its radius
in vec4 axis;    // from there to its second end; its true radius over its widened one
in vec4 lens;    // the bearing and elevation of the square's centre; the angles between columns and between rows

uniform vec2 atlas_size;

flat out vec4 square, capsule_start, capsule_axis, angles;

// The sine and cosine of up to two right angles, to 3e-7. The built-in ones may be far coarser.
vec2 turn(float angle) {
    float q = 0.25 * angle * angle, qq = q * q;
    vec2 low = 1.0 + q * vec2(-1.66666567e-01, -4.99999303e-01);
    vec2 middle = vec2(8.33301024e-03, 4.16639467e-02) + q * vec2(-1.98061956e-04, -1.38556523e-03);
    vec2 halved = (low + qq * (middle + qq * vec2(2.59926403e-06, 2.31888956e-05))) * vec2(0.5 * angle, 1.0);
    return normalize(vec2(2.0 * halved.x * halved.y, 1.0 - 2.0 * halved.x * halved.x));
}

void main() {
    vec2 bearing = turn(lens.x);
    mat2 facing = mat2(bearing.y, bearing.x, -bearing.x, bearing.y);  // It puts the square's centre dead ahead.
    float extent = length(axis.xyz);
    square = vec4(2.0 * vertex.xy, extent, vertex.w);
    capsule_start = vec4(facing * start.xy, start.zw);
    capsule_axis = vec4(vec3(facing * axis.xy, axis.z) / max(extent, 1e-20), axis.w);
    angles = vec4(turn(lens.y), 0.5 * lens.zw);
    gl_PointSize = vertex.z;
    gl_Position = vec4(vertex.xy / atlas_size * 2.0 - 1.0, 0.0, 1.0);
}
