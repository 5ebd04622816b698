from .description import Description as Description
from .description import describe as describe
from .description import strip_of as strip_of
from .details import Detail as Detail
from .details import detail_of as detail_of
from .gibbs import strongest_offsets as strongest_offsets
from .pictures import pictures_of as pictures_of
from .pictures import user_cliques as user_cliques
