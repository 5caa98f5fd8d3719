#version 330 core
// Precedes every shader of the viewer. painter.py fills `view`.

uniform vec4 view[6];

#define EYE view[0].xyz
#define NEAR view[0].w
#define RIGHT view[1].xyz
#define UP view[2].xyz
#define FOCAL vec2(view[1].w, view[2].w)
#define AHEAD view[3].xyz
#define PIXEL view[3].w       // radians
#define HALF view[4].xy       // of the world's size
#define TILE view[4].z        // metres
#define OUTSIDE view[4].w     // how much of the floor's brightness is left past an edge
#define SCREEN view[5].xy     // pixels
#define REACH view[5].z       // metres to what the camera looks at
#define HAZE_PER_METRE view[5].w

const vec3 SUN = vec3(-0.48, -0.32, 0.817);  // figures.py casts shadows along it.
const vec3 HAZE = vec3(0.70, 0.77, 0.83);

// From a place relative to the eye. There is no far plane.
vec4 project(vec3 place) {
    float depth = dot(place, AHEAD);
    return vec4(vec2(dot(place, RIGHT), dot(place, UP)) * FOCAL, depth - 2.0 * NEAR, depth);
}

float haze(float metres) {
    float thickness = metres * HAZE_PER_METRE;
    return 1.0 - 1.0 / (1.0 + thickness * thickness);
}
