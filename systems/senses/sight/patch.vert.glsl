#version 330 core
// One point sprite for each square of pixels that a patch can cover. A point costs a software rasteriser
// a quarter of a quad's vertices and half of its primitives.

in vec4 vertex;  // the square's centre in the atlas (x, y) and its side, in pixels; the patch's paint
in vec4 start;   // the capsule's first end; its radius
in vec4 axis;    // from there to its second end; its true radius over its widened one
in vec4 lens;    // the square's first bearing and elevation; the angles between columns and between rows

uniform vec2 atlas_size;

flat out vec4 square, capsule_start, capsule_axis, angles;

void main() {
    float extent = length(axis.xyz);
    square = vec4(vertex.xy - 0.5 * (vertex.z - 1.0), extent, vertex.w);
    capsule_start = start;
    capsule_axis = vec4(axis.xyz / max(extent, 1e-20), axis.w);
    angles = lens;
    gl_PointSize = vertex.z;
    gl_Position = vec4(vertex.xy / atlas_size * 2.0 - 1.0, 0.0, 1.0);
}
