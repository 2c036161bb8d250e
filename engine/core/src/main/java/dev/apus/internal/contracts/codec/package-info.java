/** The half of {@code dev.apus.codec} that the engine needs too, and that users do not see. */
@NullMarked
package dev.apus.internal.contracts.codec;

import org.jspecify.annotations.NullMarked;
