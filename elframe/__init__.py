from .errors import ElframeError
