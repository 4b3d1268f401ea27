"""Drawing with matplotlib. `ttt_analysis.charts` is the public face of this package."""
