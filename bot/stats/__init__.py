"""Pure maths. Knows no Slack, Redis or shoot."""
