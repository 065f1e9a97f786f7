-- Finds channels' current shoots. docs.py explains the documents.
-- KEYS  each channel's documents
-- Returns for each key its current shoot's number and when that was started; 0 and 0 for none.

local function read(docs, name)
  return cjson.decode(redis.call('HGET', docs, name) or '{}')
end

local found = {}
for index, docs in ipairs(KEYS) do
  local number = read(docs, 'channel').current or 0
  found[index] = {number, string.format('%.6f', read(docs, number).started or 0)}
end
return found
