"""Small files that stand for huge ones, at the limits and past them."""

import io
import struct
import zlib

from PIL import Image


def blank(mode, size, format="png"):
    """A black image, which compresses to almost nothing."""
    Image.new(mode, size).save(buffer := io.BytesIO(), format)
    return buffer.getvalue()


def claiming(side):
    """A PNG whose header says that it has so many pixels each way."""
    data = bytearray(blank("L", (8, 8)))
    data[16:24] = struct.pack(">2L", side, side)
    data[29:33] = struct.pack(">L", zlib.crc32(data[12:29]))
    return bytes(data)


def bomb(names, data, repeats=1, size=None):
    """A zip whose entries all share one deflated stream: `data`, `repeats` times over.

    `size` is what the directory claims for each, if that is not the truth.
    """
    deflater, crc = zlib.compressobj(9, wbits=-15), 0
    packed = (deflater.compress(data) + deflater.flush(zlib.Z_FULL_FLUSH)) * repeats
    packed += deflater.flush()
    for _ in range(repeats):
        crc = zlib.crc32(data, crc)
    sizes = struct.pack("<3H2x2x3L", 20, 0, 8, crc, len(packed), size or len(data) * repeats)
    body = b"PK\x03\x04" + sizes + bytes(4) + packed
    entries = [
        b"PK\x01\x02\x14\x00" + sizes + struct.pack("<H16x", len(name)) + name.encode()
        for name in names
    ]
    directory = b"".join(entries)
    end = struct.pack("<4s4x2H2L2x", b"PK\x05\x06", 0xFFFF, 0xFFFF, len(directory), len(body))
    return body + directory + end


def numbered(count, pattern):
    return map(pattern.format, range(count))
