"""Translates what Slack sends, makes one change and answers."""
