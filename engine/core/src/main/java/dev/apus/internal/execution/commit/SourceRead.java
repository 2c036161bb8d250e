package dev.apus.internal.execution.commit;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.sharding.Watermark;
import java.util.List;
import java.util.Optional;

/**
 * One unit of a source's work, as much as is needed to do it again on its own.
 *
 * @param count records and rejects; 0 if the unit only moved the watermark
 * @param sliceRows how many of them went through the steps at a time; 0 if Apus 0.1 read them
 * @param checksum of what was read, and {@code digest} of the output's counts and keys
 * @param latest the partition's greatest event time before the read
 * @param madeBefore with {@code made}, the last batch of each output lane
 */
public record SourceRead(
    ReadRange range,
    int count,
    int sliceRows,
    int checksum,
    long latest,
    UnitStamp stamp,
    long digest,
    long[] madeBefore,
    long[] made) {
  private static final Codec<List<SourceRead>> ALL = Codec.listOf(Codec.ofRecord(SourceRead.class));
  private static final Codec<List<Unsliced>> ALL_UNSLICED =
      Codec.listOf(Codec.ofRecord(Unsliced.class));

  /** A read in a commit of format 1. */
  record Unsliced(
      ReadRange range,
      int count,
      int checksum,
      long latest,
      UnitStamp stamp,
      long digest,
      long[] madeBefore,
      long[] made) {
    SourceRead upgraded() {
      return new SourceRead(range, count, 0, checksum, latest, stamp, digest, madeBefore, made);
    }
  }

  /** They follow an empty list of {@link Unsliced} ones, which is how the two are told apart. */
  public static byte[] toBytes(List<SourceRead> reads) {
    Encoder out = new Encoder();
    ALL_UNSLICED.encode(List.of(), out);
    ALL.encode(reads, out);
    return out.toByteArray();
  }

  /** Reads an epoch's reads, for a source with so many output lanes. */
  public static List<SourceRead> allOf(byte[] bytes, int outLanes) {
    try {
      Decoder in = new Decoder(bytes);
      List<SourceRead> unsliced = ALL_UNSLICED.decode(in).stream().map(Unsliced::upgraded).toList();
      List<SourceRead> reads = unsliced.isEmpty() && in.hasMore() ? ALL.decode(in) : unsliced;
      Damage.expectEnd(in);
      if (reads.stream()
          .anyMatch(read -> read.made.length != outLanes || read.madeBefore.length != outLanes)) {
        throw new CodecException("they do not fit " + outLanes + " lanes");
      }
      return reads;
    } catch (CodecException e) {
      throw Damage.inJournal("the reads of an epoch", e);
    }
  }

  /** A stretch of a partition between two encoded positions; an absent one is the start. */
  public record ReadRange(String partition, Optional<byte[]> from, Optional<byte[]> to) {}

  /** A unit's number and clock reading, and the subtask's watermark on either side of it. */
  public record UnitStamp(long unit, long clock, Watermark before, Watermark after) {}
}
