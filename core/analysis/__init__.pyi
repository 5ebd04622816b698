from .gibbs import strongest_offsets as strongest_offsets
