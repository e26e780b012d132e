"""Each tile's identity over time, and what lies at each seat."""
