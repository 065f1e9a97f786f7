#!/bin/sh
# Installs Redis, unless a server is on PATH. The Makefile puts .redis/bin there.
set -eu

has() { command -v "$1" >/dev/null; }

if has redis-server || has valkey-server; then
    exit 0
fi

for conda in micromamba mamba conda; do
    if has "$conda"; then
        echo "No Redis is on PATH. Installing it from conda-forge into .redis, with $conda."
        rm -rf .redis # what an interrupted install left
        exec "$conda" create --yes --quiet --prefix "$PWD/.redis" --override-channels --channel conda-forge redis-server
    fi
done

if has apt-get; then
    [ "$(id -u)" = 0 ] && sudo="" || sudo="sudo"
    echo "No Redis is on PATH. Installing it for the whole machine: ${sudo:+sudo }apt-get install redis-server"
    $sudo apt-get update -qq
    $sudo apt-get install -qq --yes redis-server
elif has brew; then
    echo "No Redis is on PATH. Installing it for the whole machine: brew install redis"
    brew install redis
else
    echo "No Redis is on PATH, and no conda, apt or Homebrew to install it. Install Redis or Valkey, then try again." >&2
    exit 1
fi
