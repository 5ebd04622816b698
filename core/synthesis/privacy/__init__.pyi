from .watchlist import Closest as Closest
from .watchlist import Watchlist as Watchlist
from .watchlist import closest as closest
from .watchlist import describe as describe
from .watchlist import watch as watch
