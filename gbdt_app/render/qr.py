"""A link as a QR code."""

import segno

# 93 modules and a margin of 8, so a 720-line projector gives each 7 pixels. It holds 792 characters.
_FINEST_VERSION = 19


def qr_code(link: str) -> str | None:
    """An image's address, or None if it would be too fine to scan across a room."""
    try:
        code = segno.make(link, error="l", micro=False)
    except segno.DataOverflowError:
        return None
    return code.svg_data_uri(light="white", omitsize=True) if int(code.version) <= _FINEST_VERSION else None
