/** Reading what an older schema wrote, converting between records, and showing values as text. */
@NullMarked
package dev.apus.internal.contracts.schema;

import org.jspecify.annotations.NullMarked;
