package dev.apus.files;

import static dev.apus.connector.SourceContext.TAG;
import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.connector.SourceContext;
import dev.apus.files.Signatures.Signed;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which file each of one subtask's partitions is in now. A partition is named after the file that
 * it was first seen in, and tagged with its signature, so whatever that content is renamed or
 * copied to comes to this subtask too. Among files of one signature, a partition's is one that has
 * what was read.
 */
final class Catalogue {
  private static final Logger LOG = LoggerFactory.getLogger(Catalogue.class);

  /** How long content may be on its way: between two names, into a copy, or being written anew. */
  private static final long SETTLING_MILLIS = 2000;

  private static final long NOT_MISSING = Long.MAX_VALUE;

  /** Where a partition was last found. */
  private static final class Place {
    String file;
    Content.@Nullable Version verified;
    boolean isDoubted;
    long missingSince = NOT_MISSING;

    Place(String file) {
      this.file = file;
    }
  }

  private record Sighting(Content.Version version, long since) {}

  private final Input input;
  private final Signatures signatures;
  private final SourceContext<FilePosition> context;
  private final LongSupplier clock;
  private final Map<String, Place> places = new TreeMap<>();
  private Map<String, Sighting> possibleCopies = new HashMap<>();
  private boolean hasLooked;

  /** Whether this is following files that it has listed before, and so can afford to wait. */
  private boolean isPatient;

  Catalogue(
      Input input, Signatures signatures, SourceContext<FilePosition> context, LongSupplier clock) {
    this.input = input;
    this.signatures = signatures;
    this.context = context;
    this.clock = clock;
  }

  List<String> partitions() throws IOException {
    look();
    isPatient = input.following();
    return List.copyOf(places.keySet());
  }

  Whereabouts whereaboutsOf(String partition) {
    return new Whereabouts() {
      @Override
      public Optional<String> name() throws IOException {
        if (!hasLooked) {
          look();
        }
        return fileOf(partition);
      }

      @Override
      public boolean confirms(String name) throws IOException {
        return signatures
            .of(input.folder(), name)
            .filter(file -> file.signature().equals(signatureOf(partition)))
            .isPresent();
      }

      @Override
      public boolean search(String lostAt) throws IOException {
        if (fileOf(partition).equals(Optional.of(lostAt))) {
          requireNonNull(places.get(partition)).isDoubted = true;
          look();
        }
        return true;
      }
    };
  }

  Optional<String> fileOf(String partition) {
    return Optional.ofNullable(places.get(partition))
        .filter(place -> place.missingSince == NOT_MISSING)
        .map(place -> place.file);
  }

  private void look() throws IOException {
    Map<String, FilePosition> positions = context.positions();
    if (!hasLooked) {
      positions
          .keySet()
          .forEach(partition -> places.put(partition, new Place(SourceContext.labelOf(partition))));
    }
    long now = clock.getAsLong();
    List<Signed> unclaimed = listAndMatch(positions, now, /* isThorough= */ false);
    if (places.values().stream().anyMatch(place -> place.missingSince != NOT_MISSING)) {
      // A listing can miss a file that is being renamed.
      unclaimed = listAndMatch(positions, now, /* isThorough= */ true);
    }
    forgetMissing(positions, now);
    admit(unclaimed, positions, now);
    hasLooked = true;
  }

  /** Returns the files of the input that hold no known partition. */
  private List<Signed> listAndMatch(
      Map<String, FilePosition> positions, long now, boolean isThorough) throws IOException {
    List<Signed> listed = list();
    Set<String> names = listed.stream().map(Signed::name).collect(Collectors.toSet());
    boolean looksBeside =
        isThorough || places.values().stream().anyMatch(place -> !names.contains(place.file));
    return match(looksBeside ? withRelatives(listed) : listed, positions, now).stream()
        .filter(file -> names.contains(file.name()))
        .toList();
  }

  private List<Signed> list() throws IOException {
    // A followed file may be between a rotation's renaming and its creating anew.
    boolean isAway =
        input.following()
            && !places.isEmpty()
            && Files.notExists(input.path())
            && !input.relatives().isEmpty();
    return signatures.ofAll(isAway ? List.of() : input.names()).stream()
        .filter(file -> context.owns(TAG + file.signature()))
        .toList();
  }

  private List<Signed> withRelatives(List<Signed> listed) throws IOException {
    List<Signed> all = new ArrayList<>(listed);
    for (String name : input.relatives()) {
      try {
        signatures.of(input.folder(), name).filter(file -> !all.contains(file)).ifPresent(all::add);
      } catch (ApusException e) {
        LOG.debug("{} is not a rotated input", name, e);
      }
    }
    return all;
  }

  /** Finds each partition's file, and returns the files that are left. */
  private List<Signed> match(List<Signed> files, Map<String, FilePosition> positions, long now)
      throws IOException {
    Map<String, Map<String, Signed>> free = new TreeMap<>();
    files.forEach(
        file ->
            free.computeIfAbsent(file.signature(), unused -> new TreeMap<>())
                .put(file.name(), file));
    Map<String, List<String>> families =
        places.keySet().stream().collect(Collectors.groupingBy(Catalogue::signatureOf));
    for (Map.Entry<String, List<String>> family : families.entrySet()) {
      matchFamily(
          family.getValue(), free.getOrDefault(family.getKey(), new TreeMap<>()), positions, now);
    }
    return free.values().stream().flatMap(family -> family.values().stream()).toList();
  }

  private void matchFamily(
      List<String> partitions,
      Map<String, Signed> free,
      Map<String, FilePosition> positions,
      long now)
      throws IOException {
    // Where there is no choice, the reader's own check will do.
    boolean isPlain = partitions.size() == 1 && free.size() == 1;
    List<String> astray = new ArrayList<>();
    for (String partition : partitions) {
      Place place = requireNonNull(places.get(partition));
      Signed file = free.get(place.file);
      FilePosition position = positions.get(partition);
      if (file != null
          && position != null
          && ((!place.isDoubted && (isPlain || file.version().equals(place.verified)))
              || verify(place, file, position))) {
        place.missingSince = NOT_MISSING;
        free.remove(file.name());
      } else {
        astray.add(partition);
      }
    }
    // What has been read furthest fits fewest files, so it chooses first.
    astray.sort(
        Comparator.comparingLong(
            partition ->
                positions.containsKey(partition) ? -positions.get(partition).place().offset() : 0));
    Map<String, byte[]> heads = new HashMap<>();
    for (String partition : astray) {
      Place place = requireNonNull(places.get(partition));
      FilePosition position = positions.get(partition);
      Signed found =
          position == null
              ? free.getOrDefault(place.file, free.values().stream().findFirst().orElse(null))
              : seek(place, position, free.values(), heads);
      place.isDoubted = found == null;
      place.missingSince = found == null ? Math.min(place.missingSince, now) : NOT_MISSING;
      if (found != null) {
        place.file = found.name();
        free.remove(found.name());
      }
    }
  }

  private @Nullable Signed seek(
      Place place, FilePosition position, Collection<Signed> files, Map<String, byte[]> heads)
      throws IOException {
    for (Signed file : files) {
      if (position.place().fits(headOf(file.name(), heads)) && verify(place, file, position)) {
        return file;
      }
    }
    return null;
  }

  private boolean verify(Place place, Signed file, FilePosition position) throws IOException {
    boolean holds = Window.holds(input.file(file.name()), position.place());
    place.verified = holds ? file.version() : null;
    place.isDoubted = !holds;
    return holds;
  }

  private void forgetMissing(Map<String, FilePosition> positions, long now) throws IOException {
    for (String partition : List.copyOf(places.keySet())) {
      Place place = requireNonNull(places.get(partition));
      FilePosition position = positions.get(partition);
      boolean mayReturn =
          isPatient && position != null && now - place.missingSince < SETTLING_MILLIS;
      if (place.missingSince != NOT_MISSING && !mayReturn) {
        places.remove(partition);
        if (position != null && Files.exists(input.file(place.file))) {
          LOG.warn(
              "{} was truncated or replaced after it had been read to offset {}. It is read anew",
              input.file(place.file),
              position.place().offset());
        }
      }
    }
  }

  private void admit(List<Signed> files, Map<String, FilePosition> positions, long now)
      throws IOException {
    Map<String, List<Place>> families = new HashMap<>();
    places.forEach(
        (partition, place) ->
            families
                .computeIfAbsent(signatureOf(partition), unused -> new ArrayList<>())
                .add(place));
    Map<String, byte[]> heads = new HashMap<>();
    Map<String, Sighting> earlier = possibleCopies;
    possibleCopies = new HashMap<>();
    for (Signed file : files) {
      // At a start nothing has been watched, so a file's own time has to tell.
      boolean isFresh =
          System.currentTimeMillis() - file.version().modified().toMillis() < SETTLING_MILLIS;
      if ((isPatient || (input.following() && isFresh))
          && mayBeCopy(file, families.getOrDefault(file.signature(), List.of()), heads)) {
        Sighting last = earlier.get(file.name());
        Sighting sighting =
            last != null && last.version.equals(file.version())
                ? last
                : new Sighting(file.version(), now);
        if (now - sighting.since < SETTLING_MILLIS) {
          possibleCopies.put(file.name(), sighting);
          continue;
        }
      }
      String partition = file.name() + TAG + file.signature();
      for (int twin = 2;
          places.containsKey(partition) || positions.containsKey(partition);
          twin++) {
        partition = file.name() + TAG + twin + TAG + file.signature();
      }
      places.put(partition, new Place(file.name()));
    }
  }

  /** A rotation that copies or compresses has both files for a while, and then only the copy. */
  private boolean mayBeCopy(Signed file, List<Place> family, Map<String, byte[]> heads)
      throws IOException {
    for (Place place : family) {
      byte[] head = headOf(file.name(), heads);
      byte[] original = headOf(place.file, heads);
      if (place.missingSince != NOT_MISSING
          || (head.length <= original.length
              && Arrays.equals(head, 0, head.length, original, 0, head.length))) {
        return true;
      }
    }
    return false;
  }

  private byte[] headOf(String file, Map<String, byte[]> known) throws IOException {
    byte[] head = known.get(file);
    if (head == null) {
      head = Content.headOf(input.file(file));
      known.put(file, head);
    }
    return head;
  }

  private static String signatureOf(String partition) {
    return partition.substring(partition.lastIndexOf(TAG) + TAG.length());
  }
}
