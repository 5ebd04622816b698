"""From a false match rate to a distance.

At one rotation, the normalized distance between different eyes is close to normal about 0.5. Its
spread differs a little from pair to pair, which thickens the tail into Student's t. The search
keeps the least of many rotations, so the chance of a false match is that of the least of so many
independent draws: an extreme-value law.
"""

import math

from scipy import special

from collarette.core.errors import InputError
from collarette.core.matching.hamming import DEGREES, reach

# Set so that the law lies just above the impostors of every sensor measured. A smaller
# spread, or more degrees of freedom, rejects fewer genuine pairs and holds on fewer sensors.
_SPREAD, _FREEDOM = 0.0205, 100


def threshold(false_match_rate: float, degrees: float = DEGREES) -> float:
    """The distance under which two different eyes fall with at most the given chance."""
    if not 0 < false_match_rate < 1:
        raise InputError("a false match rate must lie between 0 and 1")
    chance = -math.expm1(math.log1p(-false_match_rate) / _draws(degrees))
    return min(max(0.5 + _SPREAD * float(special.stdtrit(_FREEDOM, chance)), 0.0), 0.5)


def _draws(degrees: float) -> int:
    """Rotations two columns apart count as independent."""
    return reach(degrees) + 1
