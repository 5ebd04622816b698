from .unwrapping import unwrap as unwrap
