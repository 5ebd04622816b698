from .sensor import Sensor as Sensor
from .sensor import learn_sensor as learn_sensor
from .settings import DRAWN as DRAWN
from .sitting import Photograph as Photograph
from .sitting import Sitting as Sitting
from .truth import LABELS as LABELS
