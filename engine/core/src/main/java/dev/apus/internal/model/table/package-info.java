/** The operators on tables, as plain code on keyed state. */
@NullMarked
package dev.apus.internal.model.table;

import org.jspecify.annotations.NullMarked;
