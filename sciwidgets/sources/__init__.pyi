from .base import Fetched as Fetched
from .base import Source as Source
from .combined import Sources as Sources
from .files import FileSource as FileSource
from .intake import Intake as Intake
from .resolve import is_remote as is_remote
from .resolve import open_source as open_source
from .texts import TextSource as TextSource
