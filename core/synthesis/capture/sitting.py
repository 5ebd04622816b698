"""One eye in front of one camera."""

from dataclasses import dataclass

import cv2
import numpy as np

from collarette.core.eye import Contour, Eye, Eyelid, Geometry, Grey
from collarette.core.randomness import stream
from collarette.core.synthesis.capture.sensor import Sensor
from collarette.core.synthesis.capture.settings import Camera, Capture, Side
from collarette.core.synthesis.texture import Texture


@dataclass(frozen=True, eq=False)
class Photograph:
    """An eye with exact ground truth, and the values drawn for it."""

    eye: Eye
    drawn: dict[str, float]
    label_map: Grey | None


class Sitting:
    """One eye in front of one camera. Ranges left out of `capture` are the typical ones."""

    def __init__(
        self, seed: int, subject: int, side: Side, camera: Camera, capture: Capture, sensor: Sensor | None = None
    ) -> None:
        self._key = (seed, "capture", subject, side)
        self._size = (480, 640) if camera == "vga" else (280, 320)
        self._ranges = capture.resolved("typical").model_dump()
        self._grey = sensor.iris if sensor else 100

    def photograph(self, texture: Texture, sample: int, label_map: bool = False) -> Photograph:
        """Sample number `sample` of this eye."""
        rng = stream(*self._key, sample)
        d = {name: rng.uniform(*ends) for name, ends in self._ranges.items()}
        d |= {"pupil_shift_angle": 0.0, "motion_angle": 0.0}
        h, w = self._size
        cx, cy, r = w / 2 + 150 * d["offset_x"], h / 2 + 150 * d["offset_y"], 102 / d["distance"]
        p = r * d["dilation"]
        y, x = np.mgrid[:h, :w].astype(np.float32)
        rho, angle = cv2.cartToPolar(x - cx, y - cy)
        rows, columns = texture.values.shape
        u = ((angle - np.radians(d["tilt"])) / (2 * np.pi) % 1 * columns).astype(np.float32)
        v = ((rho - p) / (r - p) * rows - 0.5).clip(0, rows - 1)
        iris = cv2.remap(texture.values, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
        upper = Eyelid(cx, cy - 0.75 * r * d["lid_opening"], 0, 0.25 / r)
        lower = Eyelid(cx, cy + 0.95 * r * d["lid_opening"], 0, -0.15 / r)
        labels = (1 + (rho < r) + (rho < p)) * ((y > upper.height(x)) & (y < lower.height(x)))
        labels[(np.hypot(x - cx - 12, y - cy) < 4)] = 5
        g = self._grey
        image = np.choose(labels, [g * 1.6, g * 1.35, g * iris, 20, 0, 255]).astype(np.float32)
        image[np.abs(y - upper.height(x) + 4) < 4] = 50
        image = cv2.GaussianBlur(image, (0, 0), 0.7 + d["defocus"] / 2)
        image += 2 * d["noise"] * rng.standard_normal((h, w), np.float32)
        geometry = Geometry(Contour(cx, cy, p), Contour(cx, cy, r), upper, lower)
        eye = Eye(image.clip(0, 255).astype(np.uint8), geometry, (labels == 2) * np.uint8(255))
        return Photograph(eye, d, labels.astype(np.uint8) if label_map else None)
