"""The viewer: a window on a world, and pictures of one. It only reads, but for what the user adds."""
