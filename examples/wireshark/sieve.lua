-- A Wireshark dissector for Sieve's plain channels. docs/protocol.md has the format.
--
--     tshark -X lua_script:sieve.lua -r capture.pcap -Y sieve -V
--
-- It knows a channel by its first bytes, on any port, so the capture must hold the start of the connection.

local sieve = Proto("sieve", "Sieve plain channel")

local KINDS = { [0] = "begin", "text", "end", "cancel" }
local f = {
    session = ProtoField.string("sieve.session", "Session"),
    channel = ProtoField.uint8("sieve.channel", "Plain channel"),
    nonce = ProtoField.bytes("sieve.nonce", "Nonce"),
    proof = ProtoField.bytes("sieve.proof", "Proof"),
    length = ProtoField.uint32("sieve.length", "Payload length"),
    keep_alive = ProtoField.none("sieve.keep_alive", "Keep-alive"),
    block = ProtoField.uint64("sieve.block", "Block of the view"),
    event = ProtoField.uint8("sieve.event", "Event", base.DEC, KINDS),
    document = ProtoField.uint64("sieve.document", "Document"),
    path = ProtoField.string("sieve.path", "Path"),
    bytes = ProtoField.uint32("sieve.bytes", "Bytes of text"),
    placeholders = ProtoField.uint32("sieve.placeholders", "Placeholders in the block"),
    text = ProtoField.string("sieve.text", "Text"),
    compressed = ProtoField.bytes("sieve.compressed", "Text, compressed with Zstandard"),
    mac = ProtoField.bytes("sieve.mac", "MAC"),
}
sieve.fields = f

local malformed = ProtoExpert.new("sieve.malformed", "Malformed frame", expert.group.MALFORMED, expert.severity.ERROR)
sieve.experts = { malformed }

local OPENING, NONCE, PROOF, MAC = 39, 16, 32, 16
local KEEP_ALIVE, VIEW_MAGIC, ZSTD_MAGIC = 0xffffffff, 0x89565701, 0x28b52ffd
local MAX_PAYLOAD = 1536 * 1024

local tcp_stream = Field.new("tcp.stream")

-- By TCP stream: its session, its client, and for each direction the packets in which its greeting was found.
local channels = {}

function sieve.init()
    channels = {}
end

local function is_opening(tvb)
    return tvb:len() >= OPENING and tvb:raw(0, 6) == "SIEVE\1" and tvb(22, 1):uint() < 64
end

local function sender(pinfo)
    return tostring(pinfo.src) .. ":" .. pinfo.src_port
end

-- Reads the head of a view, and returns its length and that of the text. It throws if the head is malformed.
local function dissect_head(payload, tree, summary)
    local limit = 8 + payload(4, 4):uint()
    local head = payload:raw(0, limit)
    local at = 8
    local function number()
        local from, value, scale = at, 0, 1
        repeat
            at = at + 1
            local byte = head:byte(at)
            value = value + byte % 128 * scale
            scale = scale * 128
        until byte < 128
        return value, payload(from, at - from)
    end

    local block, where = number()
    tree:add(f.block, where, UInt64.new(block))
    local text_bytes = number()
    for _ = 1, (number()) do
        local kind, kind_at = number()
        local event = tree:add(f.event, kind_at, kind)
        local document, document_at = number()
        event:add(f.document, document_at, UInt64.new(document))
        local words = KINDS[kind] .. " " .. string.format("%d", document)
        event:set_text("Event: " .. words)
        if #summary < 8 then table.insert(summary, words) end
        if KINDS[kind] == "begin" then
            local length = number()
            if length > 0 then event:add_packet_field(f.path, payload(at, length), ENC_UTF_8) end
            at = at + length
        elseif KINDS[kind] == "text" then
            local bytes, bytes_at = number()
            event:add(f.bytes, bytes_at, bytes)
        end
    end
    local from, pieces, placeholders = at, number(), 0
    for _ = 1, pieces do
        placeholders = placeholders + math.floor(number() / 64) % 2
    end
    if pieces > 0 then tree:add(f.placeholders, payload(from, at - from), placeholders) end
    return limit, text_bytes
end

local function dissect_payload(payload, tree, summary)
    local at, compressed = 0, payload:len() >= 4 and payload(0, 4):uint() == ZSTD_MAGIC
    if payload:len() >= 8 and payload(0, 4):uint() == VIEW_MAGIC then
        local sound, head_bytes, text_bytes = pcall(dissect_head, payload, tree, summary)
        if not sound then return tree:add_proto_expert_info(malformed) end
        at, compressed = head_bytes, payload:len() - head_bytes < text_bytes
    end
    if at == payload:len() then return end
    if compressed then
        tree:add(f.compressed, payload(at))
    else
        tree:add_packet_field(f.text, payload(at), ENC_UTF_8)
    end
    if #summary == 0 then table.insert(summary, (payload:len() - at) .. " bytes") end
end

-- Returns the name and the length of the part of the greeting that starts here, if one does.
local function greeting_at(side, pinfo, tvb, at)
    local place = pinfo.number .. ":" .. tvb:len() .. ":" .. at
    if not pinfo.visited and not side.found[place] and #side.expected > 0 then
        if tvb:len() - at < side.expected[1].length then return side.expected[1] end
        side.found[place] = table.remove(side.expected, 1)
    end
    return side.found[place]
end

local function dissect_greeting(part, range, tree)
    if part.name == "opening" then
        tree:add(f.nonce, range:range(OPENING - NONCE))
    else
        tree:add(f[part.name], range)
    end
end

function sieve.dissector(tvb, pinfo, root)
    local stream = tcp_stream().value
    if not channels[stream] then
        if not is_opening(tvb) then return 0 end
        local proof = { name = "proof", length = PROOF }
        channels[stream] = {
            session = tvb(6, 16):bytes():tohex(true),
            index = tvb(22, 1):uint(),
            client = sender(pinfo),
            [true] = { found = {}, expected = { { name = "opening", length = OPENING }, proof } },
            [false] = { found = {}, expected = { { name = "nonce", length = NONCE }, proof } },
        }
    end
    local channel = channels[stream]
    local side = channel[channel.client == sender(pinfo)]
    pinfo.cols.protocol = "SIEVE"

    local at, summary = 0, {}
    while at < tvb:len() do
        local part = greeting_at(side, pinfo, tvb, at)
        local left = tvb:len() - at
        local declared = not part and left >= 4 and tvb(at, 4):uint() or 0
        local payload = declared == KEEP_ALIVE and 0 or declared
        if payload > MAX_PAYLOAD then
            root:add(sieve, tvb(at)):add_proto_expert_info(malformed)
            break
        end
        local length = part and part.length or 4 + payload + MAC
        if left < length then
            pinfo.desegment_offset = at
            pinfo.desegment_len = (part or left >= 4) and length - left or DESEGMENT_ONE_MORE_SEGMENT
            break
        end

        local tree = root:add(sieve, tvb(at, length))
        tree:add(f.session, channel.session):set_generated()
        tree:add(f.channel, channel.index):set_generated()
        if part then
            dissect_greeting(part, tvb(at, length), tree)
            table.insert(summary, part.name)
        else
            if declared == KEEP_ALIVE then
                tree:add(f.keep_alive, tvb(at, 4))
            else
                tree:add(f.length, tvb(at, 4))
            end
            if payload > 0 then
                dissect_payload(tvb(at + 4, payload):tvb(), tree, summary)
            else
                table.insert(summary, declared == KEEP_ALIVE and "keep-alive" or "commit")
            end
            tree:add(f.mac, tvb(at + 4 + payload, MAC))
        end
        at = at + length
    end
    if #summary > 0 then
        pinfo.cols.info = "Session " .. channel.session:sub(1, 8) .. ", channel " .. channel.index .. ": "
            .. table.concat(summary, ", ")
    end
    return tvb:len()
end

sieve:register_heuristic("tcp", function(tvb, pinfo, root)
    if not is_opening(tvb) then return false end
    pinfo.conversation = sieve
    sieve.dissector(tvb, pinfo, root)
    return true
end)
