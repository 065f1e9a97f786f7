web: HOST=${HOST:-0.0.0.0} exec python -m bot web
worker: exec python -m bot worker
