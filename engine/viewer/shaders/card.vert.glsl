// A picture laid over the scene, pixel for pixel.

in vec4 vertex;
uniform vec4 box;  // left, top, width and height in pixels
out vec2 uv;

void main() {
    uv = vertex.xy * 0.5 + 0.5;
    gl_Position = vec4(((box.xy + uv * box.zw) / SCREEN * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
