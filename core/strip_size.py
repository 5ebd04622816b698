"""The size of a strip, apart from `eye` so that settings can use it without loading numpy."""

STRIP_ROWS, STRIP_COLUMNS = 64, 512
