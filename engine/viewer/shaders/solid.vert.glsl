// A box round each capsule. Only its far faces are drawn, so the eye may be inside it.

in vec4 vertex;              // a corner, of plus and minus ones
in vec4 start, end, paint;   // the centre and radius of each end; its colour and opacity

out vec3 toward;
flat out vec4 first, along, color;
flat out float widening;

void main() {
    vec3 a = start.xyz - EYE, b = end.xyz - EYE;
    float extent = length(b - a);
    vec3 axis = extent > 1e-5 ? (b - a) / extent : normalize(cross(a, vec3(0.01, 0.02, 1.0)));
    vec3 across = normalize(cross(axis, a + vec3(1e-4, 2e-4, 0.0))), third = cross(axis, across);
    vec3 centre = vertex.x < 0.0 ? a : b;
    float room = (vertex.x < 0.0 ? start.w : end.w) + PIXEL * length(centre);
    toward = centre + (axis * vertex.x + across * vertex.y + third * vertex.z) * room;
    first = vec4(a, start.w);
    along = vec4(axis, extent);
    widening = (end.w - start.w) / max(extent, 1e-5);
    color = paint;
    gl_Position = project(toward);
}
