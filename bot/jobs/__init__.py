"""The worker, and one file for each kind of job."""
