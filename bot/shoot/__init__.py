"""The pure domain: shoots, items, ballots, the command grammar and schedules."""
