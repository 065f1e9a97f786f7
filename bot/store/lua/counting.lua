-- The counting rules. Loaded before commit.lua.
--
-- An item's `votes` hash holds one JSON record a person: ballot key -> that person's facts there.
--   "++1", "--1", ...  a thumb: its direction, then its raw emoji name, or @ and the time if it was typed.
--                      The value is the newest event's time, negative for a removal.
--   "?++1"             the same as a snapshot found it, at some unknown moment before the value
--   "~++1"             the same while voting was closed. It never counts
--   "tally"            {ups, downs} of their tallies
--   "="                derived: the time of their vote, negative for a down
-- Times are strings, as cjson would round them.
--
-- The shoot's `counts` hash holds, for each item, how many people have each pattern of votes.
-- A pattern is "round,ups,downs,tallied ups,tallied downs" for each round.

local function load(key, field)
  return cjson.decode(redis.call('HGET', key, field) or '{}')
end

local function store(key, field, value)
  if next(value) then
    redis.call('HSET', key, field, cjson.encode(value))
  else
    redis.call('HDEL', key, field)
  end
end

-- The newest event wins, and a removal wins a tie.
local function note(facts, name, stamp)
  local old, new = tonumber(facts[name]), tonumber(stamp)
  if not old or math.abs(new) > math.abs(old) or (new == -old and new < 0) then
    facts[name] = stamp
  end
end

local function thumbs_in(facts)
  local names = {}
  for name in pairs(facts) do
    local thumb = name:match('^[?~]?([+-].*)')
    if thumb then names[thumb] = true end
  end
  return names
end

-- The latest thumb that is still held. If the order of an up and a down can't be known, neither.
local function vote(facts)
  local known, latest = {['+'] = 0, ['-'] = 0}, {['+'] = 0, ['-'] = 0}
  for name in pairs(thumbs_in(facts)) do
    local side = name:sub(1, 1)
    local event, found = tonumber(facts[name]) or 0, tonumber(facts['?' .. name]) or 0
    if math.abs(found) > math.abs(event) and (found > 0) ~= (event > 0) then
      latest[side] = math.max(latest[side], found)
    else
      known[side], latest[side] = math.max(known[side], event), math.max(latest[side], event)
    end
  end
  if latest['+'] > 0 and (latest['-'] == 0 or known['+'] > latest['-']) then return latest['+'] end
  if latest['-'] > 0 and (latest['+'] == 0 or known['-'] > latest['+']) then return -latest['-'] end
end

local function judged(facts)
  return facts['='] or (facts.tally and facts.tally[1] + facts.tally[2] > 0)
end

local function pattern(record)
  local rounds, parts = {}, {}
  for ballot, facts in pairs(record) do
    if judged(facts) then
      local round = ballot:match('^%d+')
      local sums, tally = rounds[round] or {0, 0, 0, 0}, facts.tally or {0, 0}
      if facts['='] then
        local side = facts['='] > 0 and 1 or 2
        sums[side] = sums[side] + 1
      end
      sums[3], sums[4] = sums[3] + tally[1], sums[4] + tally[2]
      rounds[round] = sums
    end
  end
  for round, sums in pairs(rounds) do
    parts[#parts + 1] = round .. ',' .. table.concat(sums, ',')
  end
  table.sort(parts)
  return table.concat(parts, ' ')
end

-- Changes one person's record of an item and moves the counts to match.
-- Returns how many people the item has if the counts moved, else nil.
local function edit(votes, counts, item, person, change)
  local record = load(votes, person)
  local before = pattern(record)
  change(record)
  store(votes, person, record)
  local after = pattern(record)
  if after == before then return nil end
  local patterns, people = load(counts, item), 0
  if before ~= '' then patterns[before] = patterns[before] > 1 and patterns[before] - 1 or nil end
  if after ~= '' then patterns[after] = (patterns[after] or 0) + 1 end
  store(counts, item, patterns)
  for _, n in pairs(patterns) do people = people + n end
  return people
end

-- Brings facts in line with a snapshot taken after `at`. `suffix` marks the thumbs of this message.
-- Returns true if it disagrees with an event that is too new for it to override.
local function reconcile(facts, held, partial, suffix, at)
  local names, listed, contested = thumbs_in(facts), {}, false
  for _, name in ipairs(held) do names[name], listed[name] = true, true end
  for name in pairs(names) do
    -- A thumb given while voting was closed is no news, but one taken off then must go now that it is open.
    local newest = 0
    for _, prefix in ipairs(listed[name] and {'', '?', '~'} or {'', '?'}) do
      local stamp = tonumber(facts[prefix .. name]) or 0
      if math.abs(stamp) > math.abs(newest) then newest = stamp end
    end
    local here = name:sub(2, 2) ~= '@' and (name:match('#%d+$') or '') == suffix
    local added = listed[name] and newest <= 0
    local removed = here and not listed[name] and newest > 0 and not partial:find(name:sub(1, 1), 1, true)
    if (added or removed) and math.abs(newest) >= tonumber(at) then
      contested = contested or math.abs(newest) < tonumber(at) + 60
    elseif added or removed then
      facts['?' .. name] = added and at or '-' .. at
    end
  end
  return contested
end
