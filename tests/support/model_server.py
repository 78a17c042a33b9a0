from sciwidgets.testing.model_server import *  # noqa: F403
