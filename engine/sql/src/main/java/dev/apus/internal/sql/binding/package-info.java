/** Between an application's records and SQL's values. */
@NullMarked
package dev.apus.internal.sql.binding;

import org.jspecify.annotations.NullMarked;
