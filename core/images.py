"""Bytes to pixels and back."""

import contextlib
import io
import re
import warnings
from collections.abc import Iterator
from typing import Literal

import cv2
import numpy as np
from PIL import Image, ImageOps

from collarette.core import limits
from collarette.core.errors import InputError, LimitError
from collarette.core.eye import Grey

Format = Literal["png", "bmp", "jpeg"]

_READABLE = ("BMP", "PNG", "JPEG", "JPEG2000", "TIFF", "PPM", "WEBP")
SUFFIXES = (
    *(".bmp", ".png", ".jpg", ".jpeg", ".jp2", ".j2k", ".tif", ".tiff", ".pgm", ".ppm", ".webp"),
    *(".heic", ".gif"),  # not readable, but meant as images: they fail with a reason
)
NOT_AN_IMAGE = "not a BMP, PNG, JPEG, JPEG 2000, TIFF, PGM or WebP image"
_DAMAGED = "the image is cut off or damaged"
_SIGNATURE = re.compile(
    rb"BM.{13}\0\0\0|\x89PNG|\xff\xd8\xff|.{4}jP  |\xff\x4f\xff\x51|II[*+]\0|MM\0[*+]|P[2356]\s"
    rb"|RIFF.{4}WEBP",
    re.DOTALL,
)
_CHECKED_PIXELS = 4_000_000  # a larger image takes too long, and too much memory, to check whole
_JPEG_QUALITY = 95  # keeps the finest texture that matchers read, at a third of a PNG's size
_OPTIONS = {"png": (), "bmp": (), "jpeg": (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY)}


def is_image(start: bytes) -> bool:
    """Whether a file's first bytes are those of an image, whatever its name."""
    return _SIGNATURE.match(start) is not None


def decode(data: bytes) -> Grey:
    """The 8-bit pixels of an image file as displayed: rows x columns, x 3 (RGB) if in colour.

    Grey that was saved as colour comes back as grey, and deeper samples are cut to 8 bits.
    """
    with _opened(data) as image:
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode in ("L", "F") or image.mode.startswith("I"):
            return as_8_bits(np.asarray(image))
        if image.mode not in ("RGB", "RGBA"):
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        red, green, blue = (np.asarray(image.getchannel(channel)) for channel in "RGB")
        image.close()
    grey = np.array_equal(red, green) and np.array_equal(red, blue)
    return red if grey else np.asarray(cv2.merge((red, green, blue)), np.uint8)


def check(data: bytes) -> None:
    """Raise as `decode` would. Of a large image only the header is read."""
    with _opened(data) as image:
        if image.width * image.height <= _CHECKED_PIXELS:
            image.load()


def decode_own(data: bytes) -> Grey:
    """A mask or strip that `encode` wrote. It needs none of `decode`'s care, and is quicker."""
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE), np.uint8)


def as_8_bits(pixels: np.ndarray) -> Grey:
    """Samples of any depth as 8 bits: 10, 12 or 14 bits stored in 16, or floats from 0 to 1."""
    if pixels.dtype == np.uint8:
        return pixels
    values = np.nan_to_num(pixels, posinf=0, neginf=0)  # the one copy: the rest is done in place
    np.maximum(values, values.dtype.type(0), out=values)
    peak = float(values.max(initial=0))
    if pixels.dtype.kind == "f" and peak <= 1:
        return np.rint(np.multiply(values, 255, out=values), out=values).astype(np.uint8)
    bits = next((bits for bits in (8, 10, 12, 14, 16) if peak < 2**bits), 32)
    # Software widens 8 bits either by shifting or by scaling to full range. Truncation undoes both.
    if bits > 8:
        values //= 2 ** (bits - 8)
        np.minimum(values, 255, out=values)
    return values.astype(np.uint8)


def encode(pixels: Grey, format: Format = "png") -> bytes:
    """An image file of grey or RGB pixels."""
    ordered = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return cv2.imencode(f".{format}", ordered, _OPTIONS[format])[1].tobytes()


@contextlib.contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    if not data:
        raise InputError("the file is empty")
    too_large = LimitError(f"the image has more than {limits.PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_READABLE)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except Exception as error:
        raise InputError(_DAMAGED if is_image(data) else NOT_AN_IMAGE) from error
    if image.width * image.height > limits.PIXELS:
        raise too_large
    try:
        yield image
    except MemoryError:
        raise
    except Exception as error:  # Pillow's decoders raise a dozen types on damaged files
        raise InputError(_DAMAGED) from error
