/** Sources and sinks for files. Start at {@link Csv} or {@link Text}. */
@NullMarked
package dev.apus.files;

import org.jspecify.annotations.NullMarked;
