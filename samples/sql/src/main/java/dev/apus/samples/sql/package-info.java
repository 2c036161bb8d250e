/** The program behind {@code ./apus sql}. */
@NullMarked
package dev.apus.samples.sql;

import org.jspecify.annotations.NullMarked;
