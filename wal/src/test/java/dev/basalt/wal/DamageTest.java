package dev.basalt.wal;

import static dev.basalt.wal.Histories.FILE_BYTES;
import static dev.basalt.wal.Histories.FIRST;
import static dev.basalt.wal.Histories.afterKill;
import static dev.basalt.wal.Histories.name;
import static dev.basalt.wal.Histories.put;
import static dev.basalt.wal.Histories.replay;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.Mutation;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.core.testing.SimulatedDirectory.Op;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.StorageException;
import dev.basalt.model.UnsupportedFormatException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
    private final SimulatedDirectory directory = new SimulatedDirectory();
    private final List<String> history = new ArrayList<>();
    private final List<String> salvaged = new ArrayList<>();

    /** Syncs each write. Returns each record's offset, were they all in one file, and then the end. */
    private int[] write(WriteAheadLog log, int count) {
        int[] offsets = new int[count + 1];
        offsets[0] = FileHeader.BYTES + (int) log.bytesWritten();
        for (int i = 1; i <= count; i++) {
            log.awaitDurable(Histories.append(log, history, put(history.size(), 30)));
            offsets[i] = FileHeader.BYTES + (int) log.bytesWritten();
        }
        return offsets;
    }

    private WriteAheadLog open(int fileBytes) {
        return new WriteAheadLog(directory, FIRST, fileBytes, true);
    }

    private static void flip(SimulatedDirectory disk, String name, int offset) {
        byte[] bytes = disk.contents(name);
        bytes[offset] ^= (byte) (1 << offset % 8);
        disk.put(name, bytes);
    }

    private List<CorruptionException> salvage(Directory disk) {
        List<CorruptionException> losses = new ArrayList<>();
        salvaged.clear();
        try (LogReplay replay = LogReplay.open(disk, FIRST)) {
            replay.salvage(batch -> salvaged.add(Histories.describe(batch)), losses::add);
        }
        return losses;
    }

    @Test
    void damageToASyncedRecordNamesItsPlaceAndSalvageLosesOnlyThatRecord() {
        try (WriteAheadLog log = open(16384)) {
            int[] offsets = write(log, 100);
            SimulatedDirectory disk = afterKill(directory);
            flip(disk, name(FIRST), offsets[39] + 30);
            byte[] before = disk.contents(name(FIRST));

            CorruptionException damage = assertThrows(CorruptionException.class, () -> replay(disk));
            assertEquals(disk.path().resolve(name(FIRST)), damage.file());
            assertEquals(offsets[39], damage.offset());

            assertEquals(
                    List.of((long) offsets[39]),
                    salvage(disk).stream().map(CorruptionException::offset).toList());
            history.remove(39);
            assertEquals(history, salvaged);
            assertArrayEquals(before, disk.contents(name(FIRST)));
            assertEquals(0, disk.openCount());
        }
    }

    @Test
    void anUnsyncedRecordCutAtAnyByteIsATornTail() {
        try (WriteAheadLog log = open(16384)) {
            int start = write(log, 100)[100];
            log.append(put(100, 30), 101);
            byte[] whole = directory.contents(name(FIRST));
            SimulatedDirectory disk = new SimulatedDirectory();
            for (int cut = start; cut < FileHeader.BYTES + log.bytesWritten(); cut++) {
                for (int size : new int[] {cut, whole.length}) {
                    disk.put(name(FIRST), Arrays.copyOf(Arrays.copyOf(whole, cut), size));
                    assertEquals(history, replay(disk), "cut at " + cut);
                    assertEquals(List.of(), salvage(disk), "cut at " + cut);
                }
            }
        }
    }

    @Test
    void aReadErrorIsNeverTakenForTheEnd() {
        try (WriteAheadLog log = open(FILE_BYTES)) {
            write(log, 100);
        }
        AtomicInteger calls = new AtomicInteger();
        directory.setHook((_, _) -> calls.incrementAndGet() < 0);
        assertEquals(history, replay(directory));
        for (int failAt = 0; failAt < calls.get(); failAt++) {
            AtomicInteger countdown = new AtomicInteger(failAt);
            directory.setHook((_, _) -> countdown.getAndDecrement() == 0);
            assertThrows(StorageException.class, () -> replay(directory), "call " + failAt);
            assertEquals(0, directory.openCount());
            assertEquals(history, replay(directory));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFlippedByteIsHarmlessOrReportedUnlessItHitsTheLastWriteBeforeACrash(boolean closedCleanly) {
        SimulatedDirectory disk;
        try (WriteAheadLog log = open(512)) {
            write(log, 17);
            disk = closedCleanly ? directory : afterKill(directory);
        }
        int passedForTorn = 0;
        for (String name : disk.list()) {
            for (int offset = 0; offset < 512; offset++) {
                String context = name + " at " + offset;
                flip(disk, name, offset);
                List<CorruptionException> losses = salvage(disk);
                assertTrue(salvaged.size() >= history.size() - 1 && history.containsAll(salvaged), context);
                try {
                    List<String> found = replay(disk);
                    boolean torn = found.size() < history.size();
                    passedForTorn += torn ? 1 : 0;
                    assertEquals(history.subList(0, history.size() - (torn ? 1 : 0)), found, context);
                } catch (CorruptionException e) {
                    assertEquals(disk.path().resolve(name), e.file(), context);
                    assertEquals(1, losses.size(), context);
                }
                flip(disk, name, offset);
            }
        }
        int lastRecordBytes = Frame.BYTES + 5 + "key16".length() + 30;
        assertEquals(closedCleanly ? 0 : lastRecordBytes, passedForTorn);
    }

    @Test
    void aBufferedLogSyncsAndLeavesProofByItself() throws InterruptedException {
        try (WriteAheadLog log = new WriteAheadLog(directory, FIRST, FILE_BYTES, false)) {
            Histories.append(log, history, put(1, 30));
            Histories.append(log, history, put(2, 30));
            SimulatedDirectory disk;
            do {
                Thread.sleep(20);
                disk = directory.afterPowerCut(SimulatedDirectory.Loss.DROP, new Random(0));
            } while (new FileHeader(disk.contents(name(FIRST))).mark() < FileHeader.BYTES + log.bytesWritten());
            assertEquals(2, log.durableSequence());
            assertEquals(history, replay(disk));
            flip(disk, name(FIRST), FileHeader.BYTES + (int) log.bytesWritten() - 1);
            SimulatedDirectory damaged = disk;
            assertThrows(CorruptionException.class, () -> replay(damaged));
        }
    }

    @Test
    void recordsPastedFromAnotherLogOrAnotherOffsetNeverReplay() {
        SimulatedDirectory other = new SimulatedDirectory();
        for (long number : new long[] {FIRST - 1, FIRST}) {
            try (WriteAheadLog old = new WriteAheadLog(other, number, FILE_BYTES, true)) {
                for (int i = 1; i <= 9; i++) {
                    old.append(put(i, 30), i);
                    old.awaitDurable(i);
                }
            }
        }
        try (WriteAheadLog log = open(FILE_BYTES)) {
            int end = write(log, 3)[3];
            byte[] own = directory.contents(name(FIRST));
            for (byte[] source : List.of(other.contents(name(FIRST - 1)), other.contents(name(FIRST)), own)) {
                for (int from : new int[] {0, FileHeader.BYTES, end}) {
                    byte[] pasted = own.clone();
                    System.arraycopy(source, from, pasted, end, 1000);
                    SimulatedDirectory disk = new SimulatedDirectory();
                    disk.put(name(FIRST), pasted);
                    assertEquals(history, replay(disk));
                }
            }
        }
    }

    @Test
    void aValueHoldingRecordsMadeForItsVeryOffsetsProvesNothing() {
        int valueAt = FileHeader.BYTES + Frame.BYTES + 6;
        SimulatedDirectory other = new SimulatedDirectory();
        try (WriteAheadLog twin = new WriteAheadLog(other, FIRST, FILE_BYTES, true)) {
            for (int i = 1; i <= 9; i++) {
                twin.append(put(i, 30), i);
                twin.awaitDurable(i);
            }
        }
        byte[] value = Arrays.copyOfRange(other.contents(name(FIRST)), valueAt, valueAt + 1000);
        try (WriteAheadLog log = open(FILE_BYTES)) {
            log.append(List.of(new Mutation.Put(1, new byte[0], value, Mutation.NEVER)), 1);
            SimulatedDirectory disk = afterKill(directory);
            assertArrayEquals(value, Arrays.copyOfRange(disk.contents(name(FIRST)), valueAt, valueAt + 1000));
            flip(disk, name(FIRST), FileHeader.BYTES);
            assertEquals(List.of(), replay(disk));
            assertEquals(List.of(), salvage(disk));
            assertEquals(List.of(), salvaged);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aMissingOrEmptiedLogIsDamage(int index) {
        try (WriteAheadLog log = open(512)) {
            write(log, 20);
        }
        Path path = directory.path().resolve(name(FIRST + index));
        directory.put(name(FIRST + index), new byte[0]);
        assertEquals(
                path,
                assertThrows(CorruptionException.class, () -> replay(directory)).file());
        directory.delete(name(FIRST + index));
        assertEquals(
                path,
                assertThrows(CorruptionException.class, () -> replay(directory)).file());
        assertEquals(1, salvage(directory).size());
        assertEquals(history.getLast(), salvaged.getLast());
    }

    @Test
    void unfinishedFilesAtTheEndAreIgnoredButCounted() {
        try (WriteAheadLog log = open(FILE_BYTES)) {
            write(log, 3);
        }
        directory.put(name(FIRST + 1), new byte[0]);
        directory.put(name(FIRST + 3), new byte[FILE_BYTES]);
        directory.put(name(FIRST + 4), Arrays.copyOf(FileKind.LOG.header(), 6));
        assertEquals(history, replay(directory));
        try (LogReplay replay = LogReplay.open(directory, FIRST)) {
            assertEquals(FIRST + 5, replay.nextNumber());
        }
    }

    @Test
    void aForeignRenamedOrNewerFileIsRefused() {
        for (byte[] foreign : List.of(
                "hi".getBytes(UTF_8),
                Histories.bytes(new Random(1), 9000),
                FileHeader.of(3, 1).array())) {
            directory.put(name(FIRST), foreign);
            assertThrows(CorruptionException.class, () -> replay(directory));
        }
        ByteBuffer newer = ByteBuffer.wrap(FileHeader.of(FIRST, 1).array()).order(ByteOrder.LITTLE_ENDIAN);
        CRC32C crc = new CRC32C();
        crc.update(newer.putInt(4, 2).array(), 0, 20);
        directory.put(name(FIRST), newer.putInt(20, (int) crc.getValue()).array());
        assertThrows(UnsupportedFormatException.class, () -> replay(directory));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ffffffff07", "01090100", "010101ffffffff07", "0101010080", "0000", "ffffffffffffffffff7f"})
    void anIntactRecordThatIsNoBatchIsDamage(String hex) {
        byte[] body = HexFormat.of().parseHex(hex);
        CRC32C crc = new CRC32C();
        crc.update(body);
        byte[] record = new byte[Frame.BYTES + body.length];
        System.arraycopy(body, 0, record, Frame.BYTES, body.length);
        LogFile file = LogFile.create(directory, FIRST, FILE_BYTES, true);
        new Frame().write(record, file, record.length, new Position(FIRST, 0), (int) crc.getValue());
        file.writePastEnd(0, record, 0, record.length);
        file.release();
        assertEquals(
                FileHeader.BYTES,
                assertThrows(CorruptionException.class, () -> replay(directory)).offset());
    }

    @Test
    void aReaderThatALiveWriterOvertakesReadsAgain() {
        try (WriteAheadLog log = open(FILE_BYTES)) {
            write(log, 2);
            List<String> found = new ArrayList<>();
            try (LogReplay replay = LogReplay.open(directory, FIRST)) {
                replay.replay(batch -> {
                    found.add(Histories.describe(batch));
                    if (found.size() == 2) {
                        write(log, 5);
                        log.close();
                    }
                });
            }
            assertEquals(7, found.size());
            assertEquals(history, found);
        }
    }

    @Test
    void aFileDeletedBetweenListingAndOpeningIsLeftOut() {
        directory.put(name(FIRST), new byte[0]);
        directory.setHook((op, name) -> {
            if (op == Op.OPEN) {
                directory.delete(name);
            }
            return false;
        });
        assertEquals(List.of(), replay(directory));
    }
}
