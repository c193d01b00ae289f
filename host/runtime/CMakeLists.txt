slop_add_module(runtime slop_tracks)
