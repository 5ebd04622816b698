from .items import Item as Item
from .items import read_image as read_image
from .items import read_truth as read_truth
from .members import Upload as Upload
from .surveying import Survey as Survey
from .surveying import check_usable as check_usable
from .surveying import survey as survey
