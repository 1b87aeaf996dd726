"""Undo what is no defect: a part that lies a little differently, and a lamp that has aged."""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from scipy import fft
from scipy.ndimage import gaussian_filter

from mt_toolkit.photos.cell_features import cell_means, to_grey

MARGIN = 4  # pixels cut from every side, so that a small shift brings no empty strip into view
FARTHEST = 0.08  # of the photo's longer side; a part that is farther off stays an anomaly
MOST_TURN = np.radians(6)  # so does a part that is turned farther
MOST_GAIN = 1.35  # and a photo whose brightness needs a larger factor
STEPS, DAMPING = 8, 100  # of the search for the fine pose
SHARED = 0.55  # of their fine pattern, at least, the good photos have in common if aligning helps
WHITE = 0.98  # of the brightest value; such a pixel may really have been brighter still


def trim(photo: np.ndarray) -> np.ndarray:
    return photo[MARGIN:-MARGIN, MARGIN:-MARGIN]


def _spectrum(photo: np.ndarray) -> np.ndarray:
    """The photo's pattern as waves. Its border fades out, or that would match best."""
    grey = to_grey(photo)
    down, across = (np.minimum(1, 10 * np.hanning(side), dtype=np.float32) for side in grey.shape)
    return fft.rfft2((grey - grey.mean()) * np.outer(down, across))


def _sketch(photo: np.ndarray) -> np.ndarray:
    """Grey, half the size and soft, with a mean of 0 and a standard deviation of 1."""
    small = gaussian_filter(cell_means(to_grey(photo), 2), 1)
    return (small - small.mean()) / (small.std() + 1e-6)


def _moved(picture: np.ndarray, pose: np.ndarray, blend: Image.Resampling) -> np.ndarray:
    """Undo a pose: pixels down, pixels to the right, and an angle. The border fills any gap."""
    down, right, angle = pose
    height, width = picture.shape[:2]
    rim = int(max(abs(down), abs(right)) + abs(angle) * max(height, width) / 2) + 2
    rims = [(rim, rim), (rim, rim), (0, 0)][: picture.ndim]
    padded = Image.fromarray(np.pad(picture, rims, mode="edge"))
    # Where each pixel comes from: a turn about the centre, and then the shift.
    cos, sin, x, y = np.cos(angle), np.sin(angle), width / 2, height / 2
    source_x = (cos, -sin, rim + right + x - cos * x + sin * y)
    source_y = (sin, cos, rim + down + y - sin * x - cos * y)
    moved = padded.transform((width, height), Image.Transform.AFFINE, source_x + source_y, blend)
    return np.asarray(moved)


def _shared(photos: Sequence[np.ndarray]) -> list[float]:
    """How much of their edges the photos have in common, from 0 to 1: down, and across."""
    slopes = np.gradient([_sketch(photo) for photo in photos], axis=(1, 2))
    return [1 - slope.var(axis=0).mean() / (slope.var() + 1e-12) for slope in slopes]


class Template:
    """What the good photos look like on average. Every photo is made to match it.

    `moves` says whether a photo is moved up and down, and whether sideways.
    """

    def __init__(self, photo: np.ndarray, moves: Sequence[bool] = (True, True)) -> None:
        self.photo, self.moves = photo, list(moves)
        self.spectrum = _spectrum(photo).conj()
        self.sketch = _sketch(photo)
        # How the sketch changes with each of the three numbers of a pose.
        down, right = np.gradient(self.sketch)
        y, x = (place - place.mean() for place in np.indices(self.sketch.shape))
        slopes = [down / 2 * moves[0], right / 2 * moves[1], x * down - y * right]
        self.slopes = np.reshape(slopes, (3, -1))

    @classmethod
    def fit(cls, photos: Sequence[np.ndarray], moves: Sequence[bool] = (True, True)) -> "Template":
        """The mean is blurred where the parts lay differently, so align them and take it again."""
        template = cls(np.mean(photos, axis=0), moves)
        for _ in range(2):
            matched = [template.match([photo]) for photo in photos]
            template = cls(np.mean(matched, axis=0), moves)
        # With no pattern in common, as on a texture, chance would decide where a new photo goes.
        helps = (np.greater(_shared(matched), SHARED) & moves).tolist()
        return template if helps == template.moves else cls.fit(photos, helps)

    def best_view(self, views: Sequence[np.ndarray]) -> np.ndarray:
        if len(views) == 1:
            return views[0]
        return max(views, key=lambda view: self._rough_pose(view)[0])

    def match(self, views: Sequence[np.ndarray]) -> np.ndarray:
        """The view of a photo that fits best, moved into place and in the usual light."""
        photo = self.best_view(views)
        if not any(self.moves):
            return self._relit(photo)
        pose = self._fine_pose(photo, self._rough_pose(photo)[1])
        unit = max(photo.max(), 1e-3) / 255  # Pillow moves colour only as bytes
        as_bytes = np.rint(photo / unit).astype(np.uint8)
        return self._relit(_moved(as_bytes, pose, Image.Resampling.BICUBIC) * np.float32(unit))

    def _rough_pose(self, photo: np.ndarray) -> tuple[float, np.ndarray]:
        """Try every shift by whole pixels. Returns the best one's fit, and its pose."""
        shape = photo.shape[:2]
        # The Fourier transform gives (shifted photo × template).sum() for all shifts at once.
        fits = fft.irfft2(_spectrum(photo) * self.spectrum, shape)
        reaches = [min(int(FARTHEST * max(shape)), side // 4) for side in shape]
        reaches = [reach * moves for reach, moves in zip(reaches, self.moves, strict=True)]
        downs, rights = (sorted(range(-reach, reach + 1), key=abs) for reach in reaches)
        fits = fits[np.ix_(downs, rights)]  # the smallest shift comes first, and wins a tie
        row, column = np.unravel_index(fits.argmax(), fits.shape)
        return fits.max(), np.array([downs[row], rights[column], 0.0])

    def _fine_pose(self, photo: np.ndarray, pose: np.ndarray) -> np.ndarray:
        """Least squares on the slopes (Lucas and Kanade 1981): part of a pixel, and a turn."""
        sketch = _sketch(photo)
        for _ in range(STEPS):
            moved = _moved(sketch, pose / [2, 2, 1], Image.Resampling.BILINEAR)
            error = (moved - self.sketch).ravel()
            # A defect must not drag the photo along, and a photo with no clear pattern stays put.
            usual = np.abs(error).mean()
            stiffness = DAMPING * usual**2 * np.diag([1, 1, 10_000]) + 1e-6 * np.eye(3)
            pull = self.slopes @ error.clip(-3 * usual, 3 * usual)
            step = np.linalg.solve(self.slopes @ self.slopes.T + stiffness, pull)
            pose = pose - step
            pose[2] = pose[2].clip(-MOST_TURN, MOST_TURN)
            if np.abs(step * [1, 1, 100]).max() < 0.1:
                break
        return pose

    def _relit(self, photo: np.ndarray) -> np.ndarray:
        white = WHITE * max(photo.max(), 1 / MOST_GAIN)
        usual, now = to_grey(self.photo[::4, ::4]), to_grey(photo[::4, ::4])
        telling = (usual > usual.mean() / 4) & (now > 0) & (now < white)
        if telling.mean() < 0.05:  # a silhouette: only its white background can tell
            telling = (usual > usual.mean() / 4) & (now > 0)
        # The median, so that a stain does not count as a change of light.
        gain = np.median(usual[telling] / now[telling]) if telling.any() else 1
        relit = np.minimum(photo * np.float32(np.clip(gain, 1 / MOST_GAIN, MOST_GAIN)), 1)
        return np.maximum(relit, self.photo, out=relit, where=photo >= white)
