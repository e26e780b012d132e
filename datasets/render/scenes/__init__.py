"""The kinds of scene that are rendered for training and for evaluation."""
