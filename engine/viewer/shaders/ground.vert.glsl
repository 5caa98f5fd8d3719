// One triangle over the whole screen.

in vec4 vertex;
out vec3 ray;

void main() {
    ray = AHEAD + RIGHT * vertex.x / FOCAL.x + UP * vertex.y / FOCAL.y;
    gl_Position = vec4(vertex.xy, 0.0, 1.0);
}
