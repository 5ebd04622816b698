from .population import Sample as Sample
from .population import generate as generate
from .population import prepare as prepare
from .spec import Spec as Spec
