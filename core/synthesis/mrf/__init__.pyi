from .drawing import draw as draw
from .model import Model as Model
from .model import describe as describe
from .model import learn as learn
from .settings import Mrf as Mrf
from .settings import cost as cost
