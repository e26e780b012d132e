from paigow.vision.sources.images import load_image, save_image

from programs import paigow


def test_replaying_one_picture_logs_why_a_seat_is_unsure(room, stills, tmp_path):
    image_rgb = load_image(stills / "round.png").copy()
    height, width = image_rgb.shape[:2]
    xs, ys = zip(*room.areas["south"], strict=True)  # the banker's, whose tiles are painted out
    rows = slice(max(0, round(min(ys) * height)), round(max(ys) * height))
    columns = slice(max(0, round(min(xs) * width)), round(max(xs) * width))
    image_rgb[rows, columns] = 40
    save_image(tmp_path / "round.png", image_rgb)

    result = paigow("replay", tmp_path / "round.png", "--table", stills / "table.toml", "--verbose")

    assert result.stderr.count(": unsure: ") == result.stdout.count(": unsure: ") > 0
