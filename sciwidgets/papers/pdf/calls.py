"""The PDFium functions that are called for every glyph or object.

They are bound again without argument types, as converting arguments costs several times more than these
functions do. Handles must therefore be passed as `c_void_p`, never as plain integers.
"""

from __future__ import annotations

from ctypes import PYFUNCTYPE, c_int, c_uint, c_void_p, cast
from typing import Any

import pypdfium2.raw as pdfium


def handle(pointer: Any) -> c_void_p:
    return cast(pointer, c_void_p)


def _bare(function: Any, result: Any = c_int) -> Any:
    return PYFUNCTYPE(result)(handle(function).value or 0)


char_code = _bare(pdfium.FPDFText_GetUnicode, c_uint)
char_object = _bare(pdfium.FPDFText_GetTextObject, c_void_p)
char_box = _bare(pdfium.FPDFText_GetLooseCharBox)
char_ink = _bare(pdfium.FPDFText_GetCharBox)
char_origin = _bare(pdfium.FPDFText_GetCharOrigin)
char_matrix = _bare(pdfium.FPDFText_GetMatrix)
char_is_unmapped = _bare(pdfium.FPDFText_HasUnicodeMapError)
char_is_hyphen = _bare(pdfium.FPDFText_IsHyphen)
text_font = _bare(pdfium.FPDFTextObj_GetFont, c_void_p)
text_size = _bare(pdfium.FPDFTextObj_GetFontSize)
font_name = _bare(pdfium.FPDFFont_GetBaseFontName)
font_flags = _bare(pdfium.FPDFFont_GetFlags)
page_object = _bare(pdfium.FPDFPage_GetObject, c_void_p)
form_count = _bare(pdfium.FPDFFormObj_CountObjects)
form_object = _bare(pdfium.FPDFFormObj_GetObject, c_void_p)
object_type = _bare(pdfium.FPDFPageObj_GetType)
object_bounds = _bare(pdfium.FPDFPageObj_GetBounds)
object_matrix = _bare(pdfium.FPDFPageObj_GetMatrix)
path_mode = _bare(pdfium.FPDFPath_GetDrawMode)
path_count = _bare(pdfium.FPDFPath_CountSegments)
path_segment = _bare(pdfium.FPDFPath_GetPathSegment, c_void_p)
segment_point = _bare(pdfium.FPDFPathSegment_GetPoint)
segment_type = _bare(pdfium.FPDFPathSegment_GetType)
object_clip = _bare(pdfium.FPDFPageObj_GetClipPath, c_void_p)
clip_count = _bare(pdfium.FPDFClipPath_CountPaths)
clip_length = _bare(pdfium.FPDFClipPath_CountPathSegments)
clip_segment = _bare(pdfium.FPDFClipPath_GetPathSegment, c_void_p)
