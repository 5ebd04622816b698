"""From a labelled database to a verdict (thesis 3.4, Cui sections 2 and 3)."""
