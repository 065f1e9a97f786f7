"""Thumbwise turns a team's thumbs in Slack into decisions."""
