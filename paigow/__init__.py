"""A camera that reads Pai Gow tiles and judges each round."""
