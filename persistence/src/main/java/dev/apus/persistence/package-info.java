/**
 * Durable, fenced sequences of bytes. A {@link dev.apus.persistence.Ledger} is the actor that
 * writes one, and a {@link dev.apus.persistence.Journal} is where it is kept.
 */
@NullMarked
package dev.apus.persistence;

import org.jspecify.annotations.NullMarked;
