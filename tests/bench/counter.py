"""The baseline of votes.py: a sync Bolt app that counts with HINCRBY and draws nothing."""

import os

import redis
from slack_bolt import App
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk import WebClient


def application():
    store = redis.Redis.from_url(os.environ["REDIS_URL"])
    client = WebClient(os.environ.pop("SLACK_BOT_TOKEN"), base_url=os.environ["SLACK_API_URL"])
    # So that, like ours, it answers only once Redis has the vote.
    app = App(client=client, process_before_response=True)

    @app.event("reaction_added")
    def count(event):
        store.hincrby(event["item"]["ts"], event["reaction"])

    return SlackRequestHandler(app)
