import contextlib
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from collarette.core import images
from collarette.core.errors import InputError, LimitError
from tests.oversized import claiming


@pytest.fixture(scope="module")
def grey(close_samples):
    return close_samples[0].eye.image


def saved(image, format, **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("mode", "format"),
    [
        *(("L", format) for format in ("BMP", "PNG", "TIFF", "PPM", "JPEG2000", "WEBP")),
        *(("RGB", format) for format in ("BMP", "PNG", "TIFF", "PPM", "WEBP")),
        *((mode, "PNG") for mode in ("P", "LA", "RGBA")),
        ("CMYK", "TIFF"),
    ],
)
def test_every_lossless_form_gives_the_same_grey(grey, mode, format):
    data = saved(Image.fromarray(grey).convert(mode), format, lossless=True)
    assert images.is_image(data[:64])
    np.testing.assert_array_equal(images.decode(data), grey)


@pytest.mark.parametrize("format", ["PNG", "TIFF", "JPEG2000", "PPM"])
@pytest.mark.parametrize("factor", [1, 4, 1023 / 255, 16, 4095 / 255, 256, 257])
def test_deep_samples_give_the_same_grey(grey, format, factor):
    deep = np.rint(grey * float(factor)).astype(np.uint16)
    np.testing.assert_array_equal(images.decode(saved(Image.fromarray(deep), format)), grey)


@pytest.mark.parametrize("format", ["PNG", "TIFF", "WEBP"])
def test_exif_rotation_is_applied(grey, format):
    exif = Image.Exif()
    exif[0x0112] = 6
    data = saved(Image.fromarray(np.rot90(grey)), format, exif=exif, lossless=True)
    np.testing.assert_array_equal(images.decode(data), grey)


def test_colour_stays_colour_and_in_order(grey):
    colour = np.dstack([grey, grey // 2, grey // 3])
    np.testing.assert_array_equal(images.decode(images.encode(colour)), colour)


@pytest.mark.parametrize("format", ["png", "bmp", "jpeg"])
def test_a_cut_off_image_says_so(grey, format):
    data = images.encode(grey, format)
    for kept in (len(data) // 2, 30):
        with pytest.raises(InputError, match="cut off"):
            images.decode(data[:kept])


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"BMW owners\n" * 9, "not a BMP")])
def test_other_files_name_their_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        images.decode(data)


@pytest.mark.parametrize("side", [10_001, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    with pytest.raises(LimitError, match="pixels"):
        images.decode(claiming(side))


@given(st.sampled_from(["png", "bmp", "jpeg"]), st.integers(0, 400), st.binary(max_size=8))
def test_damage_gives_pixels_or_an_input_error(grey, format, place, noise):
    data = bytearray(images.encode(grey[:40, :40], format))
    data[place : place + len(noise)] = noise
    with contextlib.suppress(InputError):
        assert images.decode(bytes(data)).dtype == np.uint8
