/** Values as words, and digests of values. */
@NullMarked
package dev.apus.internal.contracts.layout;

import org.jspecify.annotations.NullMarked;
