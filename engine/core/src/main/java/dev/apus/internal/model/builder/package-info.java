/** A pipeline while it is put together, and the rules that it must keep. */
@NullMarked
package dev.apus.internal.model.builder;

import org.jspecify.annotations.NullMarked;
