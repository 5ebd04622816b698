"""Databases with and without faults, for the tests and the benchmark to validate."""

import cv2
import numpy as np
from scipy import ndimage

from collarette.core import synthesize
from collarette.core.synthesis.capture import Sitting
from collarette.core.synthesis.capture.settings import Capture
from collarette.core.synthesis.texture import Texture


def drawn(identities, samples, seed, prefix, **spec):
    """Synthetic images by `<prefix><identity>/<prefix>-photo<sample>.png`."""
    spec = {"camera": "close"} | spec
    return {
        f"{prefix}{n // samples}/{prefix}-photo{n % samples}.png": sample.eye.image
        for n, sample in enumerate(
            synthesize(identities=identities, samples=samples, seed=seed, **spec)
        )
    }


def disguised(image, degrees):
    """An image rotated and blurred."""
    rows, columns = image.shape
    turn = cv2.getRotationMatrix2D((columns / 2, rows / 2), degrees, 1)
    turned = cv2.warpAffine(image, turn, (columns, rows), borderMode=cv2.BORDER_REFLECT)
    return cv2.GaussianBlur(turned, (0, 0), 1.2)


def shuffled(images):
    order = np.random.default_rng(0).permutation(len(images))
    pixels = list(images.values())
    return {name: pixels[at] for name, at in zip(images, order, strict=True)}


def smoothed(seed, shape, sigma):
    noise = ndimage.gaussian_filter(
        np.random.default_rng(seed).normal(size=shape), sigma, mode="wrap"
    )
    return noise / noise.std()


def noise_images(identities, samples):
    return {
        f"n{n // samples}/{n}.png": (128 + 30 * smoothed(n, (280, 320), 3))
        .clip(0, 255)
        .astype("u1")
        for n in range(identities * samples)
    }


def noise_irises(identities, samples, sigma, contrast=0.12):
    """Drawn eyes whose irises are smoothed noise: distinct, and each matching its own label."""
    images = {}
    for n in range(identities):
        texture = Texture((1 + contrast * smoothed(n, (64, 512), sigma)).astype(np.float32))
        sitting = Sitting(1, n, "left", "close", Capture().resolved("typical"), None)
        for sample in range(samples):
            images[f"n{n}/{sample}.png"] = sitting.photograph(texture, sample, False).eye.image
    return images
