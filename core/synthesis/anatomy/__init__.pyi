from .drawing import draw as draw
from .drawing import examples as examples
