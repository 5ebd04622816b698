"""What changes between two photographs of one eye."""

from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, ConfigDict, Field

from collarette.core.settings import Settings

Camera = Literal["vga", "close"]
Difficulty = Literal["ideal", "typical", "hard"]
Side = Literal["left", "right"]


def _ordered(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] > pair[1]:
        raise ValueError(f"a range is [low, high], but {pair[0]:g} is above {pair[1]:g}")
    return pair


_Dilation = Annotated[float, Field(ge=0.15, le=0.75)]
_Shift = Annotated[float, Field(ge=0, le=0.1)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Tilt = Annotated[float, Field(ge=-45, le=45)]
_Gaze = Annotated[float, Field(ge=-30, le=30)]
_Distance = Annotated[float, Field(ge=0.75, le=2)]
_Offset = Annotated[float, Field(ge=-0.25, le=0.25)]
_Opening = Annotated[float, Field(ge=0.4, le=1.6)]
_Exposure = Annotated[float, Field(ge=0.3, le=2)]
_Light = Annotated[float, Field(ge=-45, le=45)]
_Defocus = Annotated[float, Field(ge=0, le=8)]
_Motion = Annotated[float, Field(ge=0, le=30)]
_Distortion = Annotated[float, Field(ge=-0.1, le=0.3)]
_Noise = Annotated[float, Field(ge=0, le=10)]
_ORDERED = AfterValidator(_ordered)


class Capture(Settings):
    """Each field is a range, [low, high], from which every sample draws a value.

    A range that is left out comes from `difficulty`. Equal ends fix the value.
    """

    model_config = ConfigDict(
        json_schema_extra=lambda schema: schema.update({"x-presets": _PRESETS})
    )

    dilation: Annotated[tuple[_Dilation, _Dilation], _ORDERED] | None = None
    """The pupil's radius over the iris's."""
    stretch: Annotated[tuple[_Share, _Share], _ORDERED] | None = None
    """How unevenly the tissue follows the pupil, from 0 (a rubber sheet) to 1."""
    pupil_shift: Annotated[tuple[_Shift, _Shift], _ORDERED] | None = None
    """How far the pupil is from its usual place, in iris radii."""
    tilt: Annotated[tuple[_Tilt, _Tilt], _ORDERED] | None = None
    """Head tilt in degrees, clockwise as displayed."""
    gaze_x: Annotated[tuple[_Gaze, _Gaze], _ORDERED] | None = None
    """Gaze in degrees, towards the image's right."""
    gaze_y: Annotated[tuple[_Gaze, _Gaze], _ORDERED] | None = None
    """Gaze in degrees, downwards."""
    distance: Annotated[tuple[_Distance, _Distance], _ORDERED] | None = None
    """Distance from the camera, as a multiple of the usual one."""
    offset_x: Annotated[tuple[_Offset, _Offset], _ORDERED] | None = None
    """The eye's place right of the frame's centre, as a share of the width."""
    offset_y: Annotated[tuple[_Offset, _Offset], _ORDERED] | None = None
    """The eye's place below the frame's centre, as a share of the height."""
    lid_opening: Annotated[tuple[_Opening, _Opening], _ORDERED] | None = None
    """The gap between the lids, as a multiple of the person's usual one."""
    exposure: Annotated[tuple[_Exposure, _Exposure], _ORDERED] | None = None
    """Brightness, as a multiple of the camera's usual one."""
    light_angle: Annotated[tuple[_Light, _Light], _ORDERED] | None = None
    """The light's angle from the camera's axis in degrees, towards the image's right."""
    reflections: Annotated[tuple[_Share, _Share], _ORDERED] | None = None
    """Strength of the room's reflections on the cornea, from 0 (the camera's lamps only) to 1."""
    defocus: Annotated[tuple[_Defocus, _Defocus], _ORDERED] | None = None
    """Blur beyond the camera's own: a Gaussian's standard deviation in pixels."""
    motion_blur: Annotated[tuple[_Motion, _Motion], _ORDERED] | None = None
    """How far the eye moves during the exposure, in pixels."""
    lens_distortion: Annotated[tuple[_Distortion, _Distortion], _ORDERED] | None = None
    """k in r_u = r_d (1 + k r_d^2), with radii in half diagonals. Above 0 is barrel distortion."""
    noise: Annotated[tuple[_Noise, _Noise], _ORDERED] | None = None
    """Sensor noise, as a multiple of the camera's usual noise."""

    def resolved(self, difficulty: Difficulty) -> Self:
        """These ranges, with the preset's in place of those left out."""
        ranges = {name: presets[difficulty] for name, presets in _PRESETS.items()}
        return type(self)(**ranges | self.model_dump(exclude_none=True))


_RANGES: dict[str, tuple[tuple[float, float], ...]] = {  # ideal, typical, hard
    "dilation": ((0.36, 0.42), (0.27, 0.58), (0.2, 0.68)),
    "stretch": ((0, 0.1), (0, 1), (0.5, 1)),
    "pupil_shift": ((0, 0.004), (0, 0.025), (0, 0.05)),
    "tilt": ((-2, 2), (-6, 6), (-14, 14)),
    "gaze_x": ((-1, 1), (-11, 11), (-22, 22)),
    "gaze_y": ((-1, 1), (-6, 6), (-14, 14)),
    "distance": ((0.97, 1.03), (0.92, 1.1), (0.85, 1.35)),
    "offset_x": ((-0.03, 0.03), (-0.12, 0.12), (-0.18, 0.18)),
    "offset_y": ((-0.03, 0.03), (-0.12, 0.12), (-0.18, 0.18)),
    "lid_opening": ((1.25, 1.35), (0.92, 1.2), (0.6, 1.2)),
    "exposure": ((0.97, 1.03), (0.85, 1.15), (0.55, 1.4)),
    "light_angle": ((-3, 3), (-15, 15), (-40, 40)),
    "reflections": ((0, 0), (0, 0.4), (0, 1)),
    "defocus": ((0, 0.2), (0, 2.1), (0, 4)),
    "motion_blur": ((0, 0), (0, 4), (0, 12)),
    "lens_distortion": ((0, 0.01), (-0.02, 0.06), (-0.06, 0.18)),
    "noise": ((0.5, 0.7), (0.4, 1.7), (1, 3)),
}

_PRESETS: dict[str, dict[Difficulty, tuple[float, float]]] = {
    name: dict(zip(get_args(Difficulty), ranges, strict=True)) for name, ranges in _RANGES.items()
}

DRAWN = {name: str(field.description) for name, field in Capture.model_fields.items()} | {
    "pupil_shift_angle": "The direction of pupil_shift, in degrees clockwise from three o'clock.",
    "motion_angle": "The direction of motion_blur, in degrees clockwise from three o'clock.",
}
"""The values drawn for each photograph, and what they mean."""
