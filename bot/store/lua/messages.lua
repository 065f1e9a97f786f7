-- Finds the items that have some messages. docs.py explains the documents.
-- KEYS     each channel's documents
-- ARGV     for each key, a message's field
-- Returns three values for each key: its revision, the document of the message's shoot and that of
-- its item. If no item has the message, the shoot is the channel's first. What is missing is empty.

local found = {}
for index, docs in ipairs(KEYS) do
  local item = redis.call('HGET', docs, ARGV[index]) or ''
  local shoot = item:match('^%d+') or '1'
  for _, doc in ipairs(redis.call('HMGET', docs, 'revision', shoot, item)) do
    found[#found + 1] = doc or ''
  end
end
return found
