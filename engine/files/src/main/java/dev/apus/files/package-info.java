/**
 * Sources and sinks for files. Start at {@link Csv}, {@link JsonLines} or {@link Text}, or for
 * columns that are known only at run time, {@link TableFiles}.
 */
@NullMarked
package dev.apus.files;

import org.jspecify.annotations.NullMarked;
