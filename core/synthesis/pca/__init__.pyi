from .model import Model as Model
from .model import check_capacity as check_capacity
from .model import describe as describe
from .model import draw as draw
from .model import learn as learn
