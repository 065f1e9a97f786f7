"""What people do in the workspace. Each action returns once the app has had its first chance to answer.

`by` is a person's name or id. Someone who is new joins the channels that are for everybody.
"""
