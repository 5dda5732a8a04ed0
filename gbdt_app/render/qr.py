"""A link as a QR code."""

import segno

# This version holds 792 characters. Its 93 modules and margin of 8 get 7 pixels each on a 720-line projector.
_FINEST_VERSION = 19


def qr_code(link: str) -> str | None:
    """Returns the code as a data URI, or None if it would be too fine to scan across a room."""
    try:
        code = segno.make(link, error="l", micro=False)
    except segno.DataOverflowError:
        return None
    return code.svg_data_uri(light="white", omitsize=True) if int(code.version) <= _FINEST_VERSION else None
