"""One eye in front of one camera."""

from dataclasses import dataclass

import cv2
import numpy as np

from collarette.core.eye import Eye, Geometry, Grey
from collarette.core.randomness import stream
from collarette.core.synthesis.capture import iris, reflections, truth
from collarette.core.synthesis.capture.cameras import RIGS
from collarette.core.synthesis.capture.face import paint_face
from collarette.core.synthesis.capture.hair import grow_lashes, paint_hairs
from collarette.core.synthesis.capture.light import light_face
from collarette.core.synthesis.capture.optics import develop, prepare
from collarette.core.synthesis.capture.person import Person
from collarette.core.synthesis.capture.sensor import Sensor
from collarette.core.synthesis.capture.settings import Camera, Capture, Side
from collarette.core.synthesis.capture.shot import Shot
from collarette.core.synthesis.capture.view import View
from collarette.core.synthesis.texture import Texture


_LASH_ALBEDO = 0.12  # even a thick mat of lashes returns some light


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
        gaze = iris.gaze_of(shot, view)
        centre = iris.iris_centre(gaze)
        lids = person.lids.posed(shot.lid_opening, centre.imag)
        outline = iris.outline(person, shot, view)

        skin = (sensor.skin - sensor.pupil) * person.skin_albedo
        sclera = (sensor.sclera - sensor.pupil) * person.sclera_albedo
        albedo = (sensor.iris - sensor.pupil) * person.iris_albedo / sclera
        image, opening = light_face(self._face, person, lids, view, shot, rig, skin, sclera, rng)
        parts = opening >> 7
        sigma = sensor.blur * rig.iris_radius
        iris.lay_iris(
            image,
            parts,
            opening,
            prepare(texture, sensor, sigma),
            outline,
            person,
            shot,
            albedo,
            rng,
        )
        glare = np.zeros_like(opening)
        spots = reflections.corneal_spots(rig.lamps, sensor.glints, gaze, shot, view, rng)
        spots += reflections.tear_spots(rig.lamps, person, lids, gaze, view, rng)
        reflections.add_spots(image, glare, opening, spots)
        lashes = np.ones_like(image)
        curves = view.to_image(self._lashes.posed(lids, person.lids, rng))
        paint_hairs(lashes, curves, self._lashes.widths * abs(view.turn), self._lashes.darkness)
        image *= _LASH_ALBEDO + (1 - _LASH_ALBEDO) * lashes

        grainy = ((parts == truth.LABELS["iris"]) & texture.photographed).view(np.uint8)
        grey = develop(image, shot, sigma, sensor, grainy, rng)
        geometry = Geometry(outline.pupil, outline.iris, *truth.eyelids(lids, view, centre.real))
        eye = Eye(grey, geometry, truth.mask_of(parts, lashes, glare))
        labels = truth.label_map_of(parts, lashes, glare) if label_map else None
        return Photograph(eye, dict(vars(shot)), labels)

    def _view(self, shot: Shot) -> View:
        rig, mirrored = self._rig, self._person.side == "right"
        turn = complex(
            rig.iris_radius * self._person.size / shot.distance * np.exp(1j * np.radians(shot.tilt))
        )
        aim = -rig.aim.conjugate() if mirrored else rig.aim
        origin = complex(shot.offset_x * rig.columns, shot.offset_y * rig.rows) - aim * turn
        return View(rig.rows, rig.columns, origin, turn, mirrored, shot.lens_distortion)
