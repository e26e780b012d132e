"""The dashboard's server and pages. Only the routes are public."""
