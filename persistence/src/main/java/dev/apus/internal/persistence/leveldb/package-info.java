/**
 * LevelDB, made safe to rely on. Internal to Apus.
 *
 * <p>Neither implementation can be trusted with damaged files or a full disk, so {@link
 * dev.apus.internal.persistence.leveldb.LevelDb} checks the files before LevelDB sees them, and the
 * free space before it writes.
 */
@NullMarked
package dev.apus.internal.persistence.leveldb;

import org.jspecify.annotations.NullMarked;
