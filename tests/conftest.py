from hypothesis import settings

from collarette.core.threads import use_one_thread

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")
use_one_thread()
