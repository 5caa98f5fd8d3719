"""Networks: all the brains of a kind, evaluated together."""
