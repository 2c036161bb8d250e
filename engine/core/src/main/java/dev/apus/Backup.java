package dev.apus;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/**
 * A file that holds one job as it was at one instant, and that has been read and found whole.
 *
 * @param time all that the job had committed by then is in it
 * @param build the name of the build that ran the job. It is empty if that is not known
 * @param consequences what a {@link Restore} from it cannot bring back or may repeat, as sentences
 */
public record Backup(
    Path file, String job, Instant time, String build, List<String> consequences) {}
