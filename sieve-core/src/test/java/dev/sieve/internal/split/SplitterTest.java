package dev.sieve.internal.split;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.Split;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pieces are written as channel:length, with a bar between files. */
class SplitterTest {
    @ParameterizedTest
    @EnumSource(names = {"ES", "BES"})
    void anEvenSplitRoundsDownAndGivesTheLastChannelTheRemainder(Split split) {
        assertThat(pieces(split, 3, List.of(List.of(11, 2), List.of(3)))).isEqualTo("0:3 1:3 2:5 2:2 | 0:1 1:1 2:1");
    }

    @Test
    void segmentsGoOneToEachChannelThenToTheLightestAndLowest() {
        assertThat(pieces(Split.SS, 3, List.of(List.of(9, 4, 4, 1, 1, 7, 1)))).isEqualTo("0:9 1:4 2:4 1:1 2:1 1:7 2:1");
    }

    @Test
    void ssKeepsItsCountsOverABatchAndBssStartsAfresh() {
        List<List<Integer>> batch = List.of(List.of(9, 1), List.of(2, 3));
        assertThat(pieces(Split.SS, 2, batch)).isEqualTo("0:9 1:1 | 1:2 1:3");
        assertThat(pieces(Split.BSS, 2, batch)).isEqualTo("0:9 1:1 | 0:2 1:3");
    }

    @Test
    void bfsTakesAWholeListAsItsUnit() {
        assertThat(pieces(Split.BFS, 2, List.of(List.of(5, 5), List.of(4), List.of(3, 3), List.of(1))))
                .isEqualTo("0:5 0:5 | 1:4 | 1:3 1:3 | 0:1");
    }

    @Test
    void bfsCountsAFileThatIsStillUnderWay() {
        Splitter splitter = new Splitter(Split.BFS, 2, channel -> 0);
        splitter.startFile(100);
        splitter.startFile(10);
        List<Integer> channels = new ArrayList<>();
        splitter.startFile(1).split(1, true, (channel, length) -> channels.add(channel));
        assertThat(channels).containsExactly(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"SS", "BSS"})
    void aSegmentStaysOnItsChannelAcrossBlocks(Split split) {
        Splitter splitter = new Splitter(split, 2, channel -> 0);
        Splitter.FileList list = splitter.startFile(0);
        List<Integer> channels = new ArrayList<>();
        for (boolean starts : List.of(true, false, false, true)) {
            list.split(10, starts, (channel, length) -> channels.add(channel));
            splitter.endBlock();
        }
        assertThat(channels).containsExactly(0, 0, 0, 1);
    }

    @Test
    void adaptiveGivesAWholeBlockToTheChannelWithLeastUnsent() {
        long[] unsent = {5, 9, 2};
        Splitter splitter = new Splitter(Split.ADAPTIVE, 3, channel -> unsent[channel]);
        Splitter.FileList list = splitter.startFile(0);
        List<Integer> channels = new ArrayList<>();
        list.split(10, true, (channel, length) -> channels.add(channel));
        unsent[2] = 99;
        list.split(10, true, (channel, length) -> channels.add(channel));
        splitter.endBlock();
        list.split(10, false, (channel, length) -> channels.add(channel));
        assertThat(channels).containsExactly(2, 2, 0);
    }

    private static String pieces(Split split, int channels, List<List<Integer>> files) {
        Splitter splitter = new Splitter(split, channels, channel -> 0);
        List<String> out = new ArrayList<>();
        for (List<Integer> segments : files) {
            if (!out.isEmpty()) out.add("|");
            Splitter.FileList list = splitter.startFile(
                    segments.stream().mapToLong(Integer::longValue).sum());
            for (int segment : segments)
                list.split(segment, true, (channel, length) -> out.add(channel + ":" + length));
        }
        return String.join(" ", out);
    }
}
