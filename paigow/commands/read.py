"""`paigow read`."""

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
    image: str
    tiles: list[Sighting]
    dice: list[DieSighting] | None

    def to_json(self) -> object:
        dice = {} if self.dice is None else {"dice": [die.to_json() for die in self.dice]}
        return {"image": self.image, "tiles": [tile.to_json() for tile in self.tiles], **dice}

    def describe(self) -> str:
        faces = " ".join(tile.face_name + ("" if tile.sure else "?") for tile in self.tiles)
        unsure = sum(not tile.sure for tile in self.tiles)
        line = f"{self.image}: {faces or 'no tiles'}" + (f" ({unsure} unsure)" if unsure else "")
        dice = " ".join(f"{die.value}{'' if die.sure else '?'}" for die in self.dice or ())
        return line if self.dice is None else f"{line}; dice: {dice or 'none'}"


def run(images: list[str], overlay: Path | None, dice: bool, models: Path, as_json: bool) -> int:
    overlays = _overlay_paths([Path(image) for image in images], overlay) if overlay else None
    reader = Reader(models)
    status = DONE
    for index, image in enumerate(images):
        try:
            image_rgb = load_image(Path(image))
            tiles = reader.read(image_rgb)
            print_result(
                _Reading(image, tiles, reader.read_dice(image_rgb) if dice else None), as_json
            )
            if overlays:
                save_image(overlays[index], draw_sightings(image_rgb, tiles))
        except InputError as error:
            print_error(error)
            status = BAD_INPUT
    return status


def _overlay_paths(images: list[Path], overlay: Path) -> list[Path]:
    paths: list[Path] = []
    if overlay.suffix and not overlay.is_dir():
        if len(images) > 1:
            raise InputError(f"--overlay {overlay}: for several pictures, name a folder")
        check_saveable(overlay)
        paths.append(overlay)
    else:
        for number, image in enumerate(images, start=1):
            path = overlay / f"{image.stem}.marked.jpg"
            paths.append(path.with_suffix(f".{number}.jpg") if path in paths else path)
    if clashes := {path.resolve() for path in paths} & {image.resolve() for image in images}:
        raise InputError(f"--overlay would overwrite {clashes.pop()}, which is being read")
    return paths
