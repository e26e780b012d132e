"""What leaves a store: bundles, reports, spreadsheets, backups and training data."""
