/**
 * How values become bytes. Every stream, key and piece of state has a {@link dev.apus.codec.Codec},
 * which is the place to start.
 */
@NullMarked
package dev.apus.codec;

import org.jspecify.annotations.NullMarked;
