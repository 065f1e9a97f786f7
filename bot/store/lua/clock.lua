-- Loaded before every script, so that all processes go by Redis's clock.
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
