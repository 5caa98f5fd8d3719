#version 330 core
// Meets a pixel's ray with one capsule. `_hit` in rays.py does the same arithmetic.

flat in vec4 square;         // its centre (x, y), in half pixels; the capsule's length; its paint
flat in vec4 capsule_start;  // its first end; its radius, negative if flat
flat in vec4 capsule_axis;   // a unit vector; its true radius over its widened one
flat in vec4 angles;         // the sine and cosine of the centre's elevation; the change of each angle per half pixel

out vec4 pixel;

void main() {
    // Counted from the square's centre, so that the picture does not depend on where its tile lies.
    vec2 angle = round(2.0 * gl_FragCoord.xy - square.xy) * angles.zw, q = angle * angle;
    // Good to 5e-8 up to 0.3 radians. The built-in functions cost a software rasteriser far more.
    vec2 sines = angle + angle * q * (-0.16666582 + q * 0.00830658), cosines = 1.0 + q * (-0.49999509 + q * 0.04149191);
    float outward = angles.y * cosines.y - angles.x * sines.y;
    vec3 ray = vec3(sines.x * outward, cosines.x * outward, angles.x * cosines.y + angles.y * sines.y);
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
