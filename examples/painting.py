"""What an average cannot show, painted onto it: rare colours, grain, wetness and each kind of coating."""

import cv2
import numpy as np

from examples.averaging import RADIUS, SIZE, X, Y, blur, mix

# The body's CIELAB colour at the sides, where no coating lies.
BODY_COLOURS = {
    "pale": (66, 21, 7),
    "light_red": (59, 34, 12),
    "red_tip": (59, 32, 11),
    "red": (50, 42, 14),
    "deep_red": (38, 41, 12),
    "light_cyanosed": (57, 22, -1),
    "cyanosed": (43, 21, -6),
    "ashen": (68, 9, 7),
}
COATING_COLOURS = {"white": (218, 208, 202), "yellow": (203, 172, 104), "gray_black": (66, 55, 47)}


class Painter:
    def __init__(self, tongue: np.ndarray, rim: np.ndarray, random: np.random.Generator) -> None:
        self.tongue: np.ndarray = tongue.astype(np.float32)
        self.random = random
        self.inwards = 1 - RADIUS / rim  # 0 on the rim
        self.along = (Y / rim[-1, SIZE // 2] + 1) / 2  # 0 at the root, 1 at the tip
        # An average is too even to look alive: it lacks the soft fold down the middle, and any mottling.
        fold = np.exp(-(((X + 2.5 * self.noise(25)) / 24) ** 2) - ((self.along - 0.38) / 0.28) ** 2)
        self.tongue *= (1 - 0.075 * fold + (0.012 * self.noise(4) + 0.014 * self.noise(16)) * (self.inwards > 0))[
            ..., None
        ]
        self.tongue[..., 1:] *= (1 + (0.013 * self.noise(7) + 0.006 * self.noise(1.8)) * (self.inwards > 0))[..., None]
        light = blur(self.tongue.mean(2), 10)
        self.light = (light / np.median(light[self.inwards > 0.3])).clip(0.3, 1.04)[..., None]

    def noise(self, grain: float) -> np.ndarray:
        noise = blur(self.random.standard_normal((SIZE, SIZE)), grain)
        return noise / noise.std()

    def colour(self, label: str) -> None:
        lab = cv2.cvtColor(self.tongue.clip(0, 255).astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
        sides = (self.inwards > 0.05) & (self.inwards < 0.25) & (self.along > 0.45)
        (lightness, red, yellow), now = BODY_COLOURS[label], np.median(lab[sides], 0)
        lab = lab * (lightness / now[0], red / now[1], 1) + (0, 0, yellow - now[2])
        if label in ("red", "deep_red"):  # from root to tip, where an average pales in the middle
            lab[..., 1] += 0.9 * (red - blur(lab[..., 1], 12)).clip(0)
        if label == "red_tip":
            tip = ((self.along - 0.72 + 0.012 * self.noise(4)) * 5.5).clip(0, 1)
            lab = mix(lab, lab + (-10, 17, 5), np.maximum(tip, (0.16 - self.inwards) * 7 * self.along.clip(0, 1)))
        self.tongue = cv2.cvtColor(lab.astype(np.float32), cv2.COLOR_Lab2RGB) * 255

    def grain(self, label: str) -> None:
        if label == "tender":
            self.tongue = mix(self.tongue, blur(self.tongue, 3.5) * 1.02, 0.8 * (self.inwards * 20).clip(0, 1))
        elif label == "rough":
            bumps = np.abs(self.noise(3.2)).clip(0, 0.9) + 0.35 * np.abs(self.noise(1.6)).clip(0, 1)
            self._emboss(bumps * (self.inwards * 12).clip(0, 1), 0.1)
            self.tongue = mix(
                self.tongue, self.tongue * (0.86, 0.78, 0.78), (0.8 - bumps) * (self.inwards * 12).clip(0, 1)
            )

    def coat(self, colour: str, thickness: str, texture: str) -> None:
        spread = 1 - np.hypot(X / np.abs(X[self.inwards > 0]).max(), (self.along - 0.25).clip(0) / 0.68)
        reach = np.minimum(2.3 * spread, self.inwards * 6 + (0.2 - self.along).clip(0) * 2 * (self.inwards > 0))
        reach = (reach * (1 + 0.07 * self.noise(11) + 0.05 * self.noise(3.5))).clip(0, 1)
        reach = reach**2 * (3 - 2 * reach)
        grains = self.noise(1.1)
        if texture == "curdy":
            curds = (self.noise(4.2) + 0.45 * self.noise(1.8) + 2.7 * reach - 1.7).clip(-1, 1.6)
            alpha, relief = (
                (0.6 * reach + (curds * 1.4).clip(0, 1) * (reach > 0.03)).clip(0, 1),
                0.09 * curds.clip(0) * (reach > 0.03),
            )
        elif thickness == "thin":
            alpha, relief = reach * (0.12 + 0.06 * grains).clip(0), 0 * grains
        elif texture == "greasy":
            alpha, relief = (reach * (1.02 + 0.07 * grains)).clip(0, 0.95), 0.012 * grains * reach
        else:
            alpha, relief = (
                (reach * (1.05 + 0.17 * grains) + 0.4 * reach * (1 - reach) * self.noise(1.5)).clip(0, 0.95),
                (0.028 * grains + 0.04 * self.noise(2.2)) * reach,
            )
        if thickness == "thick" and texture == "normal":  # a few papillae and pits always show
            pits = (1.6 * (self.noise(1.7) - 2.2)).clip(0, 0.8) * reach
            alpha, self.tongue = alpha * (1 - pits), mix(self.tongue, 0.8 * self.tongue, pits)
        paint = mix(
            np.full_like(self.tongue, COATING_COLOURS["white"]),
            np.array(COATING_COLOURS[colour]),
            reach * (1.9 * spread - 0.15) + (0.07 * self.noise(8) + 0.09 * self.noise(1.4)) * reach,
        )
        detail = (self.tongue - blur(self.tongue, 4)).mean(2, keepdims=True) * (0.35 if texture == "greasy" else 1.1)
        self.tongue = mix(self.tongue, paint * self.light + detail, alpha)
        self._emboss(relief, 1)

    def wet(self, label: str) -> None:
        on_tongue = (self.inwards * 10).clip(0, 1)
        if label == "dry":
            matt = np.minimum(self.tongue, blur(self.tongue, 7) + 4)
            self.tongue = mix(self.tongue, 0.9 * matt + 0.1 * matt.mean(2, keepdims=True), on_tongue)
            self._emboss(np.abs(cv2.resize(self.noise(1.3)[: SIZE // 3], (SIZE, SIZE)).T).clip(0, 0.7) * on_tongue, 0.1)
            return
        ring = np.exp(-(((self.inwards - 0.3) / 0.15) ** 2)) * (self.along * 2.2 - 0.7).clip(0, 1)
        pool = np.exp(-((X + 25) ** 2 + (Y / 1.5) ** 2) / 3500)
        if label == "slippery":
            self.tongue = mix(self.tongue, blur(self.tongue, 2.2) * (0.99, 0.96, 0.97), 0.75 * on_tongue)
            shine = (
                2.6 * (ring + 0.9 * pool) + 0.3 * self.noise(9) + 0.22 * self.noise(2.2) + 0.2 * self.noise(0.9) - 1.7
            )
        else:
            shine = 1.5 * ring + 0.3 * self.noise(12) + 0.55 * self.noise(0.9) - 2.05
        self.tongue = mix(self.tongue, np.array([253, 250, 252]), (0.9 * shine).clip(0, 0.82) * on_tongue + 0.05 * ring)

    def swell(self) -> None:
        """Taut and domed: lit in the middle, and falling away at the rim."""
        dome = np.sqrt(1 - (1 - self.inwards.clip(0, 1)) ** 2)
        self.tongue = (
            mix(self.tongue, blur(self.tongue, 2.5), np.full_like(dome, 0.5)) * (0.64 + 0.38 * dome)[..., None]
        )

    def _emboss(self, height: np.ndarray, strength: float) -> None:
        """Lit from above and from the front. From above alone, it would look smeared sideways."""
        height = blur(height, 0.7)
        shading = cv2.Sobel(height, cv2.CV_32F, 0, 1) / 5 + 1.1 * (height - blur(height, 3))
        self.tongue = self.tongue * (1 + strength * shading)[..., None]
