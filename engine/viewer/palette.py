"""The viewer's own colours: Okabe and Ito's, which stay apart under every common colour blindness."""

import numpy as np

Color = tuple[int, int, int]

ORANGE, SKY, GREEN, YELLOW = (230, 159, 0), (86, 180, 233), (0, 158, 115), (240, 228, 66)
BLUE, VERMILION, PURPLE = (0, 114, 178), (213, 94, 0), (204, 121, 167)
BLACK = (56, 58, 70)  # Lifted, so that light shows its shape.
SERIES = (SKY, ORANGE, GREEN, PURPLE, YELLOW, VERMILION, BLUE)
SPECIES = (VERMILION, BLUE, PURPLE, SKY, ORANGE, BLACK)
CHANNELS = (YELLOW, SKY, PURPLE, ORANGE, GREEN, VERMILION, BLUE)
EXCITED, INHIBITED = ORANGE, SKY
CATCH, BIRTH = (255, 255, 255), PURPLE

CARD, WELL, LINE = (20, 25, 32), (33, 40, 50), (62, 72, 86)
INK, FAINT = (236, 240, 244), (160, 171, 184)


def blend(a: Color, b: Color, share: float) -> Color:
    return int(a[0] + (b[0] - a[0]) * share), int(a[1] + (b[1] - a[1]) * share), int(a[2] + (b[2] - a[2]) * share)


def signed(value: float, rest: Color = LINE) -> Color:
    """From `rest` at 0 to orange at 1 and blue at -1."""
    return blend(rest, EXCITED if value > 0 else INHIBITED, min(1.0, abs(value)))


def unpacked(colors: np.ndarray) -> np.ndarray:
    """(n, 3) from 0 to 1, of n 0xRRGGBB."""
    return (colors[:, None] >> np.array([16, 8, 0]) & 255) / 255
