"""Playing for stakes: the deal, a round's settlement, and an evening's accounts."""
