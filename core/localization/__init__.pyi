from .enhancement import enhance as enhance
from .overlays import overlay as overlay
from .published import localize_published as localize_published
from .quality import Quality as Quality
from .quality import measure as measure
from .search import Found as Found
from .search import localize as localize
from .unwrapping import unwrap as unwrap
