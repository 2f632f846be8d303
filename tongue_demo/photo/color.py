"""From a file's own colours to sRGB. Colour is the signal, and phones save Display P3 and HDR."""

import functools
import io
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageCms, ImageFilter

Conversion = Callable[[Image.Image], Image.Image]

SRGB = ImageCms.createProfile("sRGB")
# The code points of ITU-T H.273, by which HEIC and AVIF may name their colour instead of holding a profile.
SRGB_PRIMARIES, WIDE_PRIMARIES = 1, (4, 5, 6, 7, 8, 9, 11, 12, 22)
GAMMAS, SRGB_CURVE, PQ, HLG = {4: 2.2, 5: 2.8, 8: 1.0}, 13, 16, 18  # viewers show all other curves as sRGB's
PQ_WHITE, HLG_WHITE = 203, 0.75  # where BT.2408 puts diffuse white: in cd/m², and as a signal
TABLE_SIDE = 52  # a node at every fifth level


def to_srgb(image: Image.Image) -> Conversion | None:
    """How to convert the RGB pixels of `image`, or of any part of it. None if they are sRGB already."""
    if profile := image.info.get("icc_profile"):
        return _from_profile(profile, "RGB")
    codes = image.info.get("nclx_profile") or {}
    primaries, transfer = codes.get("color_primaries"), codes.get("transfer_characteristics")
    if primaries in WIDE_PRIMARIES or transfer in (*GAMMAS, PQ, HLG):
        return _from_code_points(primaries if primaries in WIDE_PRIMARIES else SRGB_PRIMARIES, transfer)
    return None


def as_rgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):  # 16-bit grey, which convert() would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("CMYK", "L") and profile and (convert := _from_profile(profile, image.mode)):
        return convert(image)
    if image.has_transparency_data:
        rgba, flat = image.convert("RGBA"), Image.new("RGB", image.size)
        flat.paste(rgba, mask=rgba)
        return flat
    return image if image.mode == "RGB" else image.convert("RGB")


@functools.lru_cache(16)
def _from_profile(profile: bytes, mode: str) -> Conversion | None:
    """None for a profile that is broken or meant for another mode: viewers ignore those too."""
    try:
        return ImageCms.buildTransform(io.BytesIO(profile), SRGB, mode, "RGB", flags=ImageCms.Flags.NOCACHE).apply
    except ImageCms.PyCMSError:
        return None


def is_deep_pq(image: Image.Image) -> bool:
    codes = image.info.get("nclx_profile") or {}
    return image.format == "HEIF" and image.info["bit_depth"] > 8 and codes.get("transfer_characteristics") == PQ


def from_deep_pq(signal: np.ndarray, codes: dict[str, int]) -> Image.Image:
    """From 16 bits to 8, on sRGB's curve. Cut to 8 bits as it is, PQ would leave a tongue a few dozen levels."""
    import colour

    levels = colour.cctf_encoding(_light(np.linspace(0, 1, 2**16), PQ).clip(0, 1))
    image = Image.fromarray((255 * levels).round().astype(np.uint8)[signal[..., :3]])
    image.info["nclx_profile"] = codes | {"transfer_characteristics": SRGB_CURVE}
    return image


def _light(signal: np.ndarray, transfer: int) -> np.ndarray:
    """Linear, with white at 1."""
    import colour  # takes a second, and few photos need it

    if transfer == PQ:
        return colour.models.eotf_ST2084(signal) / PQ_WHITE
    if transfer == HLG:
        return colour.models.oetf_inverse_BT2100_HLG(signal) / colour.models.oetf_inverse_BT2100_HLG(HLG_WHITE)
    return signal ** GAMMAS[transfer] if transfer in GAMMAS else colour.cctf_decoding(signal)


@functools.lru_cache(16)
def _from_code_points(primaries: int, transfer: int) -> Conversion:
    import colour
    from colour.models.rgb.itut_h_273 import CCS_WHITEPOINTS_ITUTH273, COLOUR_PRIMARIES_ITUTH273

    signal = np.indices((TABLE_SIDE,) * 3).T / (TABLE_SIDE - 1)
    light = _light(signal.reshape(-1, 3), transfer)  # red changes fastest, as Pillow's tables want
    space = colour.RGB_Colourspace("file", COLOUR_PRIMARIES_ITUTH273[primaries], CCS_WHITEPOINTS_ITUTH273[primaries])
    shown = colour.cctf_encoding(colour.RGB_to_RGB(light, space, "sRGB").clip(0, 1))
    table = ImageFilter.Color3DLUT(TABLE_SIDE, np.asarray(shown, np.float32))
    return lambda image: image.filter(table)
