package dev.apus.files;

import static dev.apus.connector.SourceContext.TAG;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceContext;
import dev.apus.connector.SourceReader;
import dev.apus.files.Signatures.Signed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One subtask's partitions, and the file that each is in now. A partition is named after the file
 * that it was first seen in, and tagged with its signature, so whatever that content is renamed or
 * copied to comes to this subtask too.
 */
final class PartitionTracker<T> implements Source<T, FilePosition> {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionTracker.class);

  private final FileSource<T> source;
  private final SourcePath input;
  private final SourceContext<FilePosition> context;
  private final LongSupplier epochMillis;
  private final RotatedCopies newcomers = new RotatedCopies();
  private final Map<String, FileLocation> places = new TreeMap<>();
  private final Set<String> truncated = new HashSet<>();
  private final Map<String, UnfinishedRecord> unfinished = new HashMap<>();

  /** By name, the files that are no partitions yet, because their first record is not whole. */
  private Map<String, UnfinishedRecord> unsigned = Map.of();

  private boolean hasLooked;

  /** Whether this is following files that it has listed before, and so can afford to wait. */
  private boolean isPatient;

  /** The last listing, if it left nothing open. The same again cannot change anything. */
  private @Nullable List<Signed> settled;

  PartitionTracker(
      FileSource<T> source, SourceContext<FilePosition> context, LongSupplier epochMillis) {
    this.source = source;
    this.context = context;
    this.epochMillis = epochMillis;
    input = source.options.input;
  }

  @Override
  public Codec<T> codec() {
    return source.codec();
  }

  @Override
  public Codec<FilePosition> positionCodec() {
    return FilePosition.CODEC;
  }

  @Override
  public boolean isBounded() {
    return source.isBounded();
  }

  @Override
  public List<String> partitions() throws IOException {
    look();
    isPatient = !isBounded();
    return source.isSequential() ? inOrder() : List.copyOf(places.keySet());
  }

  /** What is written to a truncated file is new, however much it is like the old content. */
  @Override
  public boolean mayReturn(String partition) {
    return !truncated.remove(partition);
  }

  @Override
  public Optional<Extent> extent(String partition, @Nullable FilePosition at) throws IOException {
    if (unsigned.containsKey(partition)) {
      return source.extent(partition, null);
    }
    OpenRequest file = find(partition);
    return file == null ? Optional.empty() : source.extent(file.name(), at);
  }

  @Override
  public Map<String, String> obstacles() {
    unfinished.keySet().retainAll(places.keySet());
    long now = epochMillis.getAsLong();
    Map<String, String> reasons = new TreeMap<>();
    for (Map<String, UnfinishedRecord> records : List.of(unfinished, unsigned)) {
      records.forEach(
          (name, record) -> record.obstacle(now).ifPresent(reason -> reasons.put(name, reason)));
    }
    return reasons;
  }

  @Override
  public SourceReader<T, FilePosition> open(String partition, @Nullable FilePosition position) {
    return new PartitionReader<>(source, this, partition, position);
  }

  /** Notes the record, if any, whose end a read of a partition has stopped to wait for. */
  void noteUnfinished(String partition, Optional<UnfinishedRecord> rest) {
    rest.ifPresentOrElse(
        record -> unfinished.put(partition, record), () -> unfinished.remove(partition));
  }

  /** Whether a file that has just been opened at its start still begins as a partition does. */
  boolean beginsIn(String partition, String name) throws IOException {
    Signed file = source.signatures.of(name);
    return file != null && partition.endsWith(TAG + file.signature());
  }

  /** Looks for content that is no longer under a name. */
  void search(String partition, String lostAt) throws IOException {
    FileLocation place = places.get(partition);
    if (place != null && !place.isMissing() && place.file.equals(lostAt)) {
      place.doubt();
      settled = null;
      look();
    }
  }

  /** Returns null while a partition's content is nowhere to be found. */
  @Nullable OpenRequest find(String partition) throws IOException {
    if (!hasLooked) {
      look();
    }
    FileLocation place = places.get(partition);
    return place == null || place.isMissing()
        ? null
        : new OpenRequest(source.options, place.file, place.start);
  }

  /** By the names that the files have now, which a rotation changes. */
  private List<String> inOrder() throws IOException {
    Map<String, FileOrder> order = new HashMap<>();
    for (Map.Entry<String, FileLocation> place : places.entrySet()) {
      order.put(place.getKey(), FileOrder.of(input, place.getValue().file));
    }
    return places.keySet().stream().sorted(Comparator.comparing(order::get)).toList();
  }

  private void look() throws IOException {
    if (!hasLooked) {
      storedPlaces(context.positions(), /* haveGone= */ false).forEach(this::keep);
    }
    FileListing look = new FileListing(source, context, places.values(), epochMillis.getAsLong());
    unsigned = look.unsigned;
    if (look.files.equals(settled)) {
      return;
    }
    List<Signed> left = match(places.values(), look.files, look);
    if (isAnyMissing()) {
      // A listing can miss a file that is being renamed.
      look = new FileListing(source, context, places.values(), look.now);
      left = match(places.values(), look.files, look);
    }
    left = look.beside.containsAll(left) ? left : takeBack(left, look);
    left.removeAll(look.beside);
    dropMissing(look);
    hasLooked = true;
    settled = null;
    try {
      admit(left, look);
      settled = isAnyMissing() || !newcomers.waiting.isEmpty() ? null : look.files;
    } catch (FileChangedException | NoSuchFileException e) {
      // A rotation is under way, and the next look will see what it has left.
      if (!isPatient) {
        throw e;
      }
    }
  }

  /** Finds each place's file, and returns the files that are left. */
  private static List<Signed> match(
      Collection<FileLocation> sought, List<Signed> files, FileListing look) throws IOException {
    Map<String, List<Signed>> groups = files.stream().collect(groupingBy(Signed::signature));
    List<Signed> left = new ArrayList<>();
    for (List<FileLocation> alike :
        sought.stream().collect(groupingBy(FileLocation::signature)).values()) {
      List<Signed> candidates = groups.remove(alike.get(0).signature());
      left.addAll(FileLocation.match(alike, candidates == null ? List.of() : candidates, look));
    }
    groups.values().forEach(left::addAll);
    return left;
  }

  /** Gives partitions that had gone the files that are theirs, and returns the others. */
  private List<Signed> takeBack(List<Signed> files, FileListing look) throws IOException {
    List<FileLocation> gone = storedPlaces(look.positions(), /* haveGone= */ true);
    List<Signed> left = match(gone, files, look);
    gone.stream().filter(one -> !one.isMissing()).forEach(this::keep);
    return left;
  }

  private void dropMissing(FileListing look) throws IOException {
    for (FileLocation place : places.values().stream().filter(FileLocation::isMissing).toList()) {
      FilePosition read = look.positions().get(place.partition);
      if (isPatient && read != null && look.isRecent(place.missingSince)) {
        continue;
      }
      places.remove(place.partition);
      Path file = input.file(place.file);
      if (read != null && Files.exists(file) && !SlidingBuffer.holds(file, read.place)) {
        LOG.warn("{} was truncated or replaced after {} was reached. It is read anew", file, read);
        if (place.hasKeptItsFile(look) && !hasCopyBeside(file, read)) {
          truncated.add(place.partition);
        }
      }
    }
  }

  private static boolean hasCopyBeside(Path file, FilePosition read) throws IOException {
    for (String name : SourcePath.entriesOf(requireNonNull(file.getParent()))) {
      Path other = file.resolveSibling(name);
      if (name.startsWith(file.getFileName().toString())
          && Files.isRegularFile(other)
          && SlidingBuffer.holds(other, read.place)) {
        return true;
      }
    }
    return false;
  }

  private void admit(List<Signed> files, FileListing look) throws IOException {
    newcomers.forgetAllBut(files);
    Map<String, List<FileLocation>> alike =
        places.values().stream().collect(groupingBy(FileLocation::signature));
    Map<String, FilePreamble> starts = new HashMap<>();
    places.values().stream()
        .filter(one -> !one.isMissing())
        .forEach(one -> starts.put(one.file, one.start));
    Predecessors predecessors = new Predecessors(source, starts, base -> lastHeaderOf(base, look));
    for (Signed file : files) {
      List<FileLocation> kin = alike.getOrDefault(file.signature(), List.of());
      if (!isBounded() && newcomers.mustWait(file, kin, look, isPatient)) {
        continue;
      }
      if (newcomers.isCopy(file, kin, look)) {
        input.leaveOut(input.file(file.name()), "It only repeats the start of its original.");
        continue;
      }
      FilePreamble start = predecessors.startOf(file);
      if (file.isHeadless()) {
        // Without any header this throws, before a partition is stored for what must be corrected.
        TrialRead.of(
            source.cursor(new OpenRequest(source.options, file.name(), start)), seen -> false);
      }
      String name = file.name() + TAG + file.signature();
      for (int twin = 2; places.containsKey(name) || look.positions().containsKey(name); twin++) {
        name = file.name() + TAG + twin + TAG + file.signature();
      }
      keep(new FileLocation(name, start, Optional.of(file.identity()), /* hasBeenGone= */ false));
    }
  }

  /** For when the file before a rotation is gone: the header last lent, or else the last seen. */
  private Optional<String> lastHeaderOf(String base, FileListing look) {
    return look.positions().values().stream()
        .filter(at -> !at.start.header().isEmpty())
        .filter(at -> Rotation.baseOf(at.file.orElseThrow().name()).equals(base))
        .max(Comparator.comparingLong(at -> at.file.orElseThrow().modified()))
        .map(at -> at.header)
        .or(() -> Optional.ofNullable(source.signatures.headers.get(base)));
  }

  private boolean isAnyMissing() {
    return places.values().stream().anyMatch(FileLocation::isMissing);
  }

  private List<FileLocation> storedPlaces(Map<String, FilePosition> positions, boolean haveGone) {
    return positions.entrySet().stream()
        .filter(at -> !places.containsKey(at.getKey()) && !truncated.contains(at.getKey()))
        .map(at -> new FileLocation(at.getKey(), at.getValue().start, at.getValue().file, haveGone))
        .toList();
  }

  private void keep(FileLocation place) {
    places.put(place.partition, place);
  }
}
