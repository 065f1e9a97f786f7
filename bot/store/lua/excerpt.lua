-- Reads parts of channels. docs.py explains their documents.
-- KEYS     each channel's documents
-- ARGV[1]  a shoot's number or `current`
-- Returns for each key the names and values of its revision and of these documents:
--   for `current`, the current shoot's;
--   for a shoot, its own and its items'.

local function excerpt(docs, subject)
  local found = {}
  local function take(name)
    local doc = redis.call('HGET', docs, name)
    if doc then
      found[#found + 1] = tostring(name)
      found[#found + 1] = doc
    end
    return doc
  end

  take('revision')
  if subject == 'current' then
    local channel = cjson.decode(redis.call('HGET', docs, 'channel') or '{}')
    take(channel.current or 0)
  else
    take(subject)
    local item = 1
    while take(subject .. '.' .. item) do item = item + 1 end
  end
  return found
end

local excerpts = {}
for index, docs in ipairs(KEYS) do excerpts[index] = excerpt(docs, ARGV[1]) end
return excerpts
