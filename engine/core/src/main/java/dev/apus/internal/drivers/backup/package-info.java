/** Backups: their files, their schedule, and the way back from one into a journal. */
@NullMarked
package dev.apus.internal.drivers.backup;

import org.jspecify.annotations.NullMarked;
