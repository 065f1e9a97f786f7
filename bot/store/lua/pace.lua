-- Books the next turn of a Slack method, for all processes.
-- KEYS[1]  the moment from which the method's next call may go
-- ARGV[1]  seconds between calls    ARGV[2]  how many calls may go together after a pause
-- ARGV[3]  the longest wait to book    ARGV[4]  seconds that Slack asked us to stay away, or 0
-- Returns the seconds until the turn. Past ARGV[3], nothing is booked.

local interval, away = tonumber(ARGV[1]), tonumber(ARGV[4])
local turn = math.max(tonumber(redis.call('GET', KEYS[1]) or 0), now - (ARGV[2] - 1) * interval)
if away > 0 then
  redis.call('SET', KEYS[1], math.max(turn, now + away), 'EX', math.ceil(away) + 3600)
elseif turn - now <= tonumber(ARGV[3]) then
  redis.call('SET', KEYS[1], turn + interval, 'EX', 3600)
end
return tostring(math.max(turn - now, 0))
