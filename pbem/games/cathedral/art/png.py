"""A paletted image as a PNG.

Pillow compresses row by row, and takes over twice as long to make a file as small. That would be a
third of a whole turn.
"""

import struct
from zlib import crc32

from deflate import zlib_compress
from PIL import Image

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_DEPTH, _PALETTED = 8, 3


def png(image: Image.Image) -> bytes:
    # Each row begins with the number of its filter, and a crop beyond the edge gives 0: none.
    rows = image.crop((-1, 0, image.width, image.height)).tobytes()
    chunks = {
        b"IHDR": struct.pack(">IIBB3x", *image.size, _DEPTH, _PALETTED),
        b"PLTE": bytes(image.getpalette() or ()),
        b"IDAT": bytes(zlib_compress(rows)),
        b"IEND": b"",
    }
    return _SIGNATURE + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", crc32(name + data))
        for name, data in chunks.items()
    )
