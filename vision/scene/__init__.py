"""Following a table from frame to frame: motion, occlusion, dice and betting spots."""
