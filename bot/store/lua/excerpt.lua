-- Reads one shoot of a channel. docs.py explains the documents.
-- KEYS[1]  the channel's documents
-- ARGV[1]  the shoot's number
-- Returns the names and values of the revision, the shoot's document and its items'.

local found = {}

local function take(name)
  local doc = redis.call('HGET', KEYS[1], name)
  if doc then
    found[#found + 1] = name
    found[#found + 1] = doc
  end
  return doc
end

take('revision')
take(ARGV[1])
local item = 1
while take(ARGV[1] .. '.' .. item) do item = item + 1 end
return found
