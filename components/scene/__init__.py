"""What a file declares besides components: kinds, spawners, measures and evolution."""
