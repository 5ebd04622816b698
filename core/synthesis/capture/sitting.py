"""One eye in front of one camera."""

from dataclasses import dataclass

import cv2
import numpy as np

from collarette.core.eye import Eye, Geometry, Grey
from collarette.core.randomness import stream
from collarette.core.synthesis.capture import iris, reflections, truth
from collarette.core.synthesis.capture.cameras import RIGS
from collarette.core.synthesis.capture.face import paint_face
from collarette.core.synthesis.capture.lashes import grow_lashes
from collarette.core.synthesis.capture.light import light_face
from collarette.core.synthesis.capture.optics import develop, prepare
from collarette.core.synthesis.capture.person import Person
from collarette.core.synthesis.capture.sensor import Sensor
from collarette.core.synthesis.capture.settings import Camera, Capture, Side
from collarette.core.synthesis.capture.shot import Shot
from collarette.core.synthesis.capture.view import View
from collarette.core.synthesis.texture import Texture

_LEAST_LIMBUS = 1.22  # sclera over iris; with less, the palest irises would have no visible edge


@dataclass(frozen=True, eq=False)
class Photograph:
    """An eye with exact ground truth, the values drawn for it (see `DRAWN`), and its label map."""

    eye: Eye
    drawn: dict[str, float]
    label_map: Grey | None


class Sitting:
    """Paints a person once, and then takes any number of photographs of one of their eyes.

    Ranges left out of `capture` are the typical ones. Without a `sensor`, the camera has its own.
    """

    def __init__(
        self,
        seed: int,
        subject: int,
        side: Side,
        camera: Camera,
        capture: Capture,
        sensor: Sensor | None = None,
    ) -> None:
        self._person = Person.draw(seed, subject, side)
        self._lashes = grow_lashes(self._person)
        self._face = paint_face(self._person, self._lashes)
        self._rig = RIGS[camera]
        self._sensor = sensor or self._rig.sensor
        self._ranges = capture.resolved("typical").model_dump()

    def photograph(self, texture: Texture, sample: int, label_map: bool = False) -> Photograph:
        """Photograph number `sample`, which does not depend on the others."""
        person, rig, sensor = self._person, self._rig, self._sensor
        rng = stream(person.seed, "photograph", person.subject, person.side, sample)
        shot = Shot.draw(self._ranges, person.pupil_habit, rng)
        view = self._view(shot)
        gaze = view.direction(complex(*np.sin(np.radians([shot.gaze_x, shot.gaze_y]))))
        lids = person.lids.posed(shot.lid_opening, iris.PIVOT * gaze.imag)
        outline = iris.outline(person, shot, view, gaze)

        skin = (sensor.skin - sensor.pupil) * person.skin_albedo
        stroma = (sensor.iris - sensor.pupil) * person.iris_albedo
        sclera = max((sensor.sclera - sensor.pupil) * person.sclera_albedo, _LEAST_LIMBUS * stroma)
        image, opening = light_face(self._face, lids, view, shot, rig, (skin, sclera), rng)
        parts = np.asarray(
            cv2.threshold(opening, 127, truth.SCLERA, cv2.THRESH_BINARY)[1], np.uint8
        )
        sigma = sensor.blur * rig.iris_radius
        tissue = prepare(texture, sensor, sigma, stroma / sclera)
        iris.lay_iris(image, parts, opening, tissue, outline, person.limbus_width, shot, rng)
        spots = reflections.corneal_spots(rig.lamps, sensor.glints, gaze, shot, view, rng)
        spots += reflections.tear_spots(rig.lamps, lids, person.hooded, gaze, rng)
        reflections.add_spots(image, parts, opening, spots, view)
        self._lashes.cover(image, parts, lids, person.lids, view, rng)
        grey = develop(image, shot, sigma, sensor, parts, texture.photographed, rng)

        eyelids = truth.eyelids(lids, view, iris.PIVOT * gaze.real)
        eye = Eye(grey, Geometry(outline.pupil, outline.iris, *eyelids), truth.mask_of(parts))
        labels = truth.label_map_of(parts) if label_map else None
        return Photograph(eye, dict(vars(shot)), labels)

    def _view(self, shot: Shot) -> View:
        rig, mirrored = self._rig, self._person.side == "right"
        turn = complex(
            rig.iris_radius * self._person.size / shot.distance * np.exp(1j * np.radians(shot.tilt))
        )
        aim = -rig.aim.conjugate() if mirrored else rig.aim
        origin = complex(shot.offset_x * rig.columns, shot.offset_y * rig.rows) - aim * turn
        return View(rig.rows, rig.columns, origin, turn, mirrored, shot.lens_distortion)
