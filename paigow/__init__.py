"""A camera that reads Pai Gow tiles and judges each round. Only `paigow.rules` has public names."""

__all__: list[str] = []  # every module in it is private
