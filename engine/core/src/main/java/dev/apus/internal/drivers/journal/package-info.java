/** Opening a journal, and explaining its failures. */
@NullMarked
package dev.apus.internal.drivers.journal;

import org.jspecify.annotations.NullMarked;
