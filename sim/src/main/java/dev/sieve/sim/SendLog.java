package dev.sieve.sim;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.sieve.SieveException;
import dev.sieve.internal.text.Remedy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the summaries out of what {@code send --json} or {@code watch --json} printed. */
final class SendLog {
    /** One real transfer. */
    record Transfer(double files, double megabytes, double seconds) {}

    private static final String ADVICE = Remedy.GIVE_JSON_LOG.toString();

    private final InputText input;
    private final String timeField;
    private final List<Transfer> transfers = new ArrayList<>();
    private final List<Transfer> mostlySent = new ArrayList<>();
    private int line = 1;

    private SendLog(InputText input, boolean connecting) {
        this.input = input;
        timeField = connecting ? "totalMs" : "responseMs";
    }

    /** Returns transfers of at least two different numbers of files. */
    static List<Transfer> read(InputText input, boolean connecting) throws SieveException {
        SendLog log = new SendLog(input, connecting);
        log.readEvents();
        if (log.transfers.isEmpty()) throw input.error("no summary of a successful transfer; " + ADVICE);
        if (!sizesVary(log.transfers)) {
            throw input.error("every transfer has the same number of files, so set-up and file time cannot be told"
                    + " apart; add transfers of more or fewer files");
        }
        // Time spent on skipping, as after a watcher's restart, would be charged to the few files that were sent.
        return sizesVary(log.mostlySent) ? log.mostlySent : log.transfers;
    }

    private static boolean sizesVary(List<Transfer> transfers) {
        return transfers.stream().map(Transfer::files).distinct().count() > 1;
    }

    private void readEvents() throws SieveException {
        JsonMapper mapper = JsonMapper.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .build();
        RecordGuard text = new RecordGuard(
                new WithoutNotes(input.reader()), () -> input.error(line, "an event is over 1 MiB; " + ADVICE));
        try (JsonParser json = mapper.createParser(text)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                text.startRecord();
                line = json.currentTokenLocation().getLineNr();
                if (token == JsonToken.START_OBJECT) add(mapper.readTree(json));
                else if (!token.isStructStart() && !token.isStructEnd())
                    throw input.error(line, "not an event; " + ADVICE);
            }
        } catch (SieveException e) {
            throw e;
        } catch (IOException e) {
            if (e instanceof JsonProcessingException syntax && syntax.getLocation() != null) {
                line = syntax.getLocation().getLineNr();
            }
            throw input.error(line, "not valid JSON; " + ADVICE);
        }
    }

    private void add(JsonNode event) throws SieveException {
        if (!event.path("event").isTextual()) throw input.error(line, "the field event is missing; " + ADVICE);
        String name = event.path("event").asText();
        if (!name.equals("summary")) {
            if (!event.has("files") || !event.has(timeField)) return;
            throw input.error(line, "the event " + InputText.quote(name) + " has a summary's fields; name it summary");
        }
        double files = number(event, "files", 1e9);
        // Time spent on files that did not arrive would be charged to those that did.
        if (files == 0 || event.path("failed").asDouble() > 0) return;
        double seconds = number(event, timeField, 86_400_000) / 1e3;
        if (files < 1 || seconds < 1e-6)
            throw input.error(line, "a transfer takes no time or no whole file; " + ADVICE);
        Transfer transfer = new Transfer(files, number(event, "bytes", 1e15) / 1e6, seconds);
        transfers.add(transfer);
        if (event.path("skipped").asDouble() <= files) mostlySent.add(transfer);
    }

    private double number(JsonNode event, String field, double max) throws SieveException {
        JsonNode value = event.path(field);
        if (value.isMissingNode()) throw input.error(line, "the field " + field + " is missing; " + ADVICE);
        if (value.isNumber() && value.asDouble() >= 0 && value.asDouble() <= max) return value.asDouble();
        throw input.error(
                line,
                field + " " + InputText.quote(value.toString()) + " is not a number from 0 to " + Numbers.plain(max)
                        + "; " + ADVICE);
    }
}
