package dev.apus.internal.drivers.archive;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.migration.LedgerAccess;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A drained job as a zip archive: what it keeps of its logs, its manifest, and then each of its
 * ledgers, as records that each start with their length. No record names its job or its place, so a
 * copy can take any name. It holds the present only, whatever history the job retains.
 */
public final class CopyArchive {
  /** Older copies lack it. It comes first, so that a copy that is cut short is not like those. */
  private static final String LOGS_ENTRY = "apus-logs";

  private static final Codec<Map<String, byte[]>> LOGS = Codec.mapOf(Codec.STRING, Codec.BYTES);
  private static final String MANIFEST_ENTRY = "apus-manifest";
  private static final String ANY_JOB = "ledgers";
  private static final int END_OF_LEDGER = -1;

  private CopyArchive() {}

  public static void write(
      String job, LedgerAccess ledgers, Map<String, byte[]> logs, OutputStream to)
      throws IOException {
    AtomicReference<byte[]> latest = new AtomicReference<>();
    ledgers.read(Manifest.ledgerIdOf(job), record -> latest.set(record.payload()));
    Manifest manifest = Manifest.fromBytes(requireNonNull(latest.get()));
    if (manifest.status() == Manifest.Status.RUNNING) {
      throw new ApusException(
          "Job '"
              + job
              + "' is not drained, so its state is not of one moment. Start it, close it, and copy it then.");
    }
    ZipOutputStream zip = new ZipOutputStream(to);
    zip.setLevel(Deflater.BEST_SPEED);
    zip.putNextEntry(new ZipEntry(LOGS_ENTRY));
    zip.write(LOGS.toBytes(logs));
    zip.putNextEntry(new ZipEntry(MANIFEST_ENTRY));
    zip.write(latest.get());
    DataOutputStream out = new DataOutputStream(zip);
    Map<String, Long> presentFrom = presentFrom(job, manifest, ledgers);
    for (String id : manifest.layout().ledgerIds(job)) {
      zip.putNextEntry(new ZipEntry(ANY_JOB + id.substring(job.length())));
      try {
        ledgers.read(
            id,
            record -> {
              if (record.sequence() >= presentFrom.getOrDefault(id, 0L)) {
                write(record.payload(), out);
              }
            });
      } catch (UncheckedIOException e) {
        throw requireNonNull(e.getCause());
      }
      out.writeInt(END_OF_LEDGER);
    }
    zip.finish();
  }

  /**
   * Writes the manifest last, so the job does not exist until all of it has passed its checksums.
   *
   * @param restoreLog takes each log's name, and what {@link #write} was given for it
   */
  public static void restore(
      InputStream from,
      String job,
      String jobId,
      LedgerAccess ledgers,
      BiConsumer<String, byte[]> restoreLog)
      throws IOException {
    ZipInputStream zip = new ZipInputStream(from);
    String entry = nextEntry(zip);
    if (entry.equals(LOGS_ENTRY)) {
      LOGS.fromBytes(zip.readAllBytes()).forEach(restoreLog);
      entry = nextEntry(zip);
    }
    expect(entry, MANIFEST_ENTRY);
    Manifest saved = Manifest.fromBytes(zip.readAllBytes());
    DataInputStream in = new DataInputStream(zip);
    for (String id : saved.layout().ledgerIds(job)) {
      expect(nextEntry(zip), ANY_JOB + id.substring(job.length()));
      LedgerAccess.LedgerWriter writer = ledgers.create(id);
      byte[] record = read(in);
      while (record != null) {
        byte[] next = read(in);
        if (next == null) {
          writer.finish(record);
        } else {
          writer.append(record);
        }
        record = next;
      }
      zip.closeEntry();
    }
    ledgers.create(Manifest.ledgerIdOf(job)).finish(saved.copiedAs(jobId).toBytes());
  }

  /**
   * For each ledger that may hold history, where the rest begins. Drained, it needs no older epoch.
   */
  private static Map<String, Long> presentFrom(
      String job, Manifest manifest, LedgerAccess ledgers) {
    Map<String, Long> firsts = new HashMap<>();
    if (manifest.history().isKept()) {
      for (StoredSubtask subtask : StoredSubtask.allOf(job, manifest.layout())) {
        String id = subtask.ledgerId();
        firsts.put(id, subtask.scan(each -> ledgers.read(id, each)).presentFrom());
      }
    }
    return firsts;
  }

  private static void write(byte[] record, DataOutputStream out) {
    try {
      out.writeInt(record.length);
      out.write(record);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte @Nullable [] read(DataInputStream in) throws IOException {
    int length = in.readInt();
    if (length == END_OF_LEDGER) {
      return null;
    }
    byte[] record = in.readNBytes(Math.max(0, length));
    if (record.length != length) {
      throw new EOFException("a record is cut short");
    }
    return record;
  }

  /** Its name, which is empty if there is no such entry. */
  private static String nextEntry(ZipInputStream zip) throws IOException {
    try {
      ZipEntry entry = zip.getNextEntry();
      return entry == null ? "" : entry.getName();
    } catch (IllegalArgumentException unreadableName) {
      return "";
    }
  }

  private static void expect(String entry, String name) throws ZipException {
    if (!entry.equals(name)) {
      throw new ZipException("it lacks " + name);
    }
  }
}
