#version 330 core
// Meets a pixel's ray with one capsule. `_hit` in rays.py does the same arithmetic.

flat in vec4 square;         // the centre of its first pixel (x, y); the capsule's length; its paint
flat in vec4 capsule_start;  // its first end; its radius, negative if flat
flat in vec4 capsule_axis;   // a unit vector; its true radius over its widened one
flat in vec4 angles;         // the first pixel's bearing and elevation; the change of each per pixel

out vec4 pixel;

// The sine and cosine of up to a right angle, to 1e-7. The built-in ones cost a software rasteriser far more.
vec2 turn(float angle) {
    float q = angle * angle, qq = q * q;
    vec2 low = 1.0 + q * vec2(-1.66666567e-01, -4.99999303e-01);
    vec2 middle = vec2(8.33301024e-03, 4.16639467e-02) + q * vec2(-1.98061956e-04, -1.38556523e-03);
    return (low + qq * (middle + qq * vec2(2.59926403e-06, 2.31888956e-05))) * vec2(angle, 1.0);
}

void main() {
    // Whole pixels from the square's corner, so that the picture does not depend on where its tile lies.
    vec2 angle = angles.xy + round(gl_FragCoord.xy - square.xy) * angles.zw;
    vec2 halved = turn(0.5 * angle.x), up = turn(angle.y);
    vec3 ray = vec3(2.0 * halved.x * halved.y * up.y, (1.0 - 2.0 * halved.x * halved.x) * up.y, up.x);
    vec3 start = capsule_start.xyz, axis = capsule_axis.xyz, normal = cross(ray, axis);
    float radius = capsule_start.w, squared = radius * radius;
    bool level = radius < 0.0;

    float cosine = dot(ray, axis), behind = dot(start, axis);
    float sine_squared = dot(normal, normal) + 1e-12, gap = dot(start, normal);
    float entry = dot(start, ray) - behind * cosine - sqrt(max(squared * sine_squared - gap * gap, 0.0));
    entry = (level ? start.z : entry) / (level ? min(ray.z, -1e-9) : sine_squared);
    vec3 centre = start + axis * clamp(entry * cosine - behind, 0.0, square.z);
    float depth = level ? entry : dot(centre, ray);
    vec3 miss = ray * depth - centre;
    float inside = squared - dot(miss, miss);
    if (inside < 0.0 || depth <= 0.0) discard;
    float chord = level ? 0.0 : sqrt(inside);
    float light = level ? 1.0 : 0.75 + 0.25 * (miss.z - ray.z * chord) / radius;
    depth = clamp(depth - chord * capsule_axis.w, 0.0, 1.0);

    bool tagged = square.w < 0.0;
    int bits = int(tagged ? (1.0 - depth) * 16777215.0 : square.w);
    vec3 bytes = vec3(ivec3(bits >> 16, bits >> 8, bits) & 255);
    pixel = (tagged ? vec4(bytes, -square.w) : vec4(bytes * light, 255.0)) / 255.0;
    gl_FragDepth = depth;  // At the eye's range it is 1, which fails the depth test.
}
