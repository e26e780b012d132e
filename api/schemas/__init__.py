"""The forms that requests carry."""
