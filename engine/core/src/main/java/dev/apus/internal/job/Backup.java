package dev.apus.internal.job;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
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
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A drained job as a zip archive: its manifest, and then each of its ledgers, as records that each
 * start with their length. No record names its job or its place, so a copy can take any name. It
 * holds the present only, whatever history the job retains.
 */
public final class Backup {
  private static final String MANIFEST_ENTRY = "apus-manifest";
  private static final String ANY_JOB = "ledgers";
  private static final int END_OF_LEDGER = -1;

  private Backup() {}

  public static void write(String job, Ledgers ledgers, OutputStream to) throws IOException {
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
   */
  public static void restore(InputStream from, String job, String jobId, Ledgers ledgers)
      throws IOException {
    ZipInputStream zip = new ZipInputStream(from);
    expect(zip, MANIFEST_ENTRY);
    Manifest saved = Manifest.fromBytes(zip.readAllBytes());
    DataInputStream in = new DataInputStream(zip);
    for (String id : saved.layout().ledgerIds(job)) {
      expect(zip, ANY_JOB + id.substring(job.length()));
      Ledgers.Writer writer = ledgers.create(id);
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
   * For each ledger that may hold history, where the rest begins. Drained, it needs no older log.
   */
  private static Map<String, Long> presentFrom(String job, Manifest manifest, Ledgers ledgers) {
    Map<String, Long> firsts = new HashMap<>();
    if (manifest.history().isKept()) {
      for (StoredSubtask subtask : StoredSubtask.allOf(job, manifest.layout())) {
        String id = subtask.ledgerId();
        firsts.put(id, subtask.survey(each -> ledgers.read(id, each)).presentFrom());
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

  private static void expect(ZipInputStream zip, String name) throws IOException {
    ZipEntry entry;
    try {
      entry = zip.getNextEntry();
    } catch (IllegalArgumentException unreadableName) {
      entry = null;
    }
    if (entry == null || !entry.getName().equals(name)) {
      throw new ZipException("it lacks " + name);
    }
  }
}
