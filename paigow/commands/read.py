"""`paigow read`: listing the tiles in pictures."""

from dataclasses import dataclass
from pathlib import Path

from paigow.commands.output import BAD_INPUT, DONE, print_error, print_result
from paigow.common.errors import InputError
from paigow.vision.detect.reader import Reader
from paigow.vision.overlay import draw_sightings
from paigow.vision.sighting import DieSighting, Sighting
from paigow.vision.sources.images import check_saveable, load_image, save_image


@dataclass(frozen=True, slots=True)
class _Reading:
    """What was found in one picture."""

    image: str
    tiles: list[Sighting]
    dice: list[DieSighting] | None  # None unless they were asked for

    def to_json(self) -> object:
        fields = {"image": self.image, "tiles": [tile.to_json() for tile in self.tiles]}
        if self.dice is None:
            return fields
        return {**fields, "dice": [die.to_json() for die in self.dice]}

    def describe(self) -> str:
        faces = " ".join(tile.face_name + ("" if tile.sure else "?") for tile in self.tiles)
        line = f"{self.image}: {faces or 'no tiles'}"
        if unsure := sum(not tile.sure for tile in self.tiles):
            line += f" ({unsure} unsure)"
        if self.dice is not None:
            values = " ".join(f"{die.value}{'' if die.sure else '?'}" for die in self.dice)
            line += f"; dice: {values or 'none'}"
        return line


def run(
    images: list[str], overlay: Path | None, with_dice: bool, models: Path, as_json: bool
) -> int:
    """Read each picture, going on past any that is bad, and return the exit status."""
    overlays = _overlay_paths([Path(image) for image in images], overlay) if overlay else None
    reader = Reader(models)
    status = DONE
    for index, image in enumerate(images):
        try:
            image_rgb = load_image(Path(image))
            tiles = reader.read(image_rgb)
            dice = reader.read_dice(image_rgb) if with_dice else None
            print_result(_Reading(image, tiles, dice), as_json)
            if overlays:
                save_image(overlays[index], draw_sightings(image_rgb, tiles))
        except InputError as error:
            print_error(error)
            status = BAD_INPUT
    return status


def _overlay_paths(images: list[Path], overlay: Path) -> list[Path]:
    """Choose where each marked picture goes. None may overwrite another, or a picture to read."""
    paths: list[Path] = []
    names_a_file = overlay.suffix and not overlay.is_dir()
    if names_a_file:
        if len(images) > 1:
            raise InputError(f"--overlay {overlay}: for several pictures, name a folder")
        check_saveable(overlay)
        paths.append(overlay)
    else:
        for number, image in enumerate(images, start=1):
            path = overlay / f"{image.stem}.marked.jpg"
            if path in paths:
                path = path.with_suffix(f".{number}.jpg")
            paths.append(path)
    clashes = {path.resolve() for path in paths} & {image.resolve() for image in images}
    if clashes:
        raise InputError(f"--overlay would overwrite {clashes.pop()}, which is being read")
    return paths
