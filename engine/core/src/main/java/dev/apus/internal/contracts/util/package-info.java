/** Small helpers that any layer may use. */
@NullMarked
package dev.apus.internal.contracts.util;

import org.jspecify.annotations.NullMarked;
