"""Results as terminal output, charts, reports, sites and files."""
