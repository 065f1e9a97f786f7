"""The Web API: a file for each family of methods, one table of them all, and the routes."""
