"""The web page through which a person uses the stand-in."""
