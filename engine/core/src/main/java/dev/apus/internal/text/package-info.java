/** Names and digests that people see. */
@NullMarked
package dev.apus.internal.text;

import org.jspecify.annotations.NullMarked;
