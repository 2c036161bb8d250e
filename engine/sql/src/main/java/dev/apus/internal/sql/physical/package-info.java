/** A query as the steps that run it. A job stores this, so all of it is a stored format. */
@NullMarked
package dev.apus.internal.sql.physical;

import org.jspecify.annotations.NullMarked;
