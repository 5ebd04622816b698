"""The limits on input. Each is well above what users bring, and past it input is refused."""

PIXELS = 100_000_000
"""Pixels in one image."""
IMAGE_BYTES = 400 * 2**20
"""Bytes of one image file, unpacked."""
ENTRIES = 1_000_000
"""Files in one upload, those inside zips included."""
UNPACKED_BYTES = 200 * 2**30
"""Bytes of one upload's files, unpacked."""
UPLOADED_IMAGES = 250_000
"""Images in one upload."""
TABLE_BYTES, TABLE_LINES = 256 * 2**20, 2_500_000
"""Of all the files named labels.csv in one upload, and likewise of those named eyes.csv."""
SYNTHETIC_IMAGES = 2_000_000
"""Images in one synthetic database."""
