from .base import Listing as Listing
from .base import Source as Source
from .files import FileSource as FileSource
from .resolve import open_source as open_source
from .texts import TextSource as TextSource
