"""A thumbnail's bytes, turned into upright sRGB pixels of the size that a tile has room for."""

import io
from dataclasses import dataclass
from functools import lru_cache

from PIL import Image, ImageCms, ImageFilter, ImageOps

MOST_BYTES = 5 * 2**20
MOST_PIXELS = 25_000_000
MAT = (238, 240, 244)
# Pillow knows many more, and runs other programs to read some of them.
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF")
# Levels of grey, which tint nothing: for artwork that is dark, that is light, and that is both.
_BACKINGS = (255, 32, 140)
_TOO_CLOSE = 70
_MOST_HIDDEN = 0.1  # of an outline
_MARGIN = 0.07  # of the artwork's longer side
_QUALITIES = (82, 65, 45, 25, 10)
_PIXELS_A_BYTE = 4

Colour = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Picture:
    """A photo's pixels, and the colour for the rest of its tile."""

    image: Image.Image
    backing: Colour = MAT

    @property
    def is_wide(self) -> bool:
        """As a wordmark is, and no camera's frame."""
        return self.image.width >= 2 * self.image.height


@dataclass(frozen=True, slots=True)
class Jpeg:
    """A picture for a document."""

    data: bytes
    width: int
    height: int
    backing: Colour


def read_photo(data: bytes | None, room: tuple[int, int]) -> Picture | None:
    """As large as fits in `room`, uncropped. None if it is missing, broken or past the limits."""
    if not data or len(data) > MOST_BYTES:
        return None
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if image.width * image.height > MOST_PIXELS:
            return None
        return _decode(image, room)
    except Exception:  # Pillow's decoders share no error type
        return None


def as_jpeg(data: bytes | None, room: tuple[int, int]) -> Jpeg | None:
    """Only grain or fine weave needs a lower quality to keep the file small."""
    picture = read_photo(data, room)
    if not picture:
        return None
    for quality in _QUALITIES:
        output = io.BytesIO()
        picture.image.save(output, "JPEG", quality=quality)
        if output.tell() < room[0] * room[1] / _PIXELS_A_BYTE:
            break
    return Jpeg(output.getvalue(), *picture.image.size, picture.backing)


def _decode(image: Image.Image, room: tuple[int, int]) -> Picture:
    profile = image.info.get("icc_profile")
    # Which way up it goes is not known yet, so the longer side of the room counts.
    image.draft(None, _fitted(image.size, (max(room), max(room))))
    ImageOps.exif_transpose(image, in_place=True)
    image = _with_eight_bit_channels(image)
    if image.mode == "RGBA":
        return _on_backing(image, room)
    return Picture(_in_srgb(_resized(image, _fitted(image.size, room)), profile))


def _fitted(size: tuple[float, float], room: tuple[float, float]) -> tuple[int, int]:
    width, height = size
    scale = min(room[0] / width, room[1] / height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def _resized(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    # Hamming is as sharp as bicubic when shrinking, and quicker, but blocky when enlarging.
    shrinks = size[0] < image.width
    method = Image.Resampling.HAMMING if shrinks else Image.Resampling.BICUBIC
    return image.resize(size, method, reducing_gap=2)


def _with_eight_bit_channels(image: Image.Image) -> Image.Image:
    """RGB, CMYK or, only if some of it is see-through, RGBA."""
    if image.mode.startswith("I"):
        # Converting would clip every level above 255 to white.
        image = image.convert("I").point(lambda level: level / 257).convert("L")
    if image.has_transparency_data:
        image = image.convert("RGBA")
        if image.getchannel("A").getextrema() != (255, 255):
            return image
    if image.mode in ("RGB", "CMYK"):
        return image
    return image.convert("RGB")


def _on_backing(image: Image.Image, room: tuple[int, int]) -> Picture:
    """The artwork with an even margin, however much empty canvas its file has."""
    artwork = image.crop(image.getbbox())
    margins = 2 * _MARGIN * max(artwork.size)
    width, height = _fitted((artwork.width + margins, artwork.height + margins), room)
    inner_width = width * artwork.width / (artwork.width + margins)
    artwork = _resized(artwork, _fitted(artwork.size, (inner_width, height)))
    backing = _backing_for(artwork)
    backed = Image.new("RGB", (width, height), backing)
    corner = ((width - artwork.width) // 2, (height - artwork.height) // 2)
    backed.paste(artwork, corner, artwork)
    return Picture(backed, backing)


def _backing_for(artwork: Image.Image) -> Colour:
    """Only the outline meets the backing: white letters inside a black badge need no dark one."""
    shape = artwork.getchannel("A").point(lambda alpha: 255 * (alpha > 64))
    levels = artwork.convert("L").histogram(mask=shape.filter(ImageFilter.FIND_EDGES))
    tolerated = _MOST_HIDDEN * sum(levels)

    def hidden_by(grey: int) -> float:
        hidden = sum(levels[max(grey - _TOO_CLOSE, 0) : grey + _TOO_CLOSE])
        return max(hidden, tolerated)

    grey = min(_BACKINGS, key=hidden_by)
    return grey, grey, grey


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Studios shoot in Adobe RGB and phones in Display P3, which look dull if read as sRGB."""
    transform = _to_srgb(profile, image.mode) if profile else None
    if transform:
        return transform.apply(image)
    return image.convert("RGB")


@lru_cache(maxsize=4)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if the profile is broken, or is for other channels."""
    try:
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.buildTransform(io.BytesIO(profile), srgb, mode, "RGB")
    except ImageCms.PyCMSError:
        return None
